import type { UpdateStackInput } from '@aws-sdk/client-cloudformation';
import type { Revision } from '../../model/revision.ts';
import type { Stack } from '../../model/stack.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { tagsOf } from '../requests/tags.ts';
import { prepareRevision, type Prepared, type RevisionRequest } from '../templates/prepare.ts';
import { readTemplateSource } from '../templates/source.ts';

export type ProposalInput = Pick<
  UpdateStackInput,
  | 'TemplateBody'
  | 'TemplateURL'
  | 'UsePreviousTemplate'
  | 'Parameters'
  | 'Tags'
  | 'NotificationARNs'
  | 'Capabilities'
  | 'ResourceTypes'
> & {
  /** For the forecast of a nested stack: the parameters whose values are not known yet. */
  readonly unknownParameters?: readonly string[];
  /** A template that this server holds already, as a stack set's. It may be larger than a request's. */
  readonly storedTemplate?: string;
};

async function sourceFor(
  backend: Backend,
  stack: Stack,
  input: ProposalInput,
): Promise<RevisionRequest['source']> {
  // On AWS the caller fetches the template that it names, and the service role those of nested stacks.
  const reader = stack.parentId === undefined ? backend.cloud.asRole?.(undefined) : undefined;
  if (input.storedTemplate !== undefined) return { original: input.storedTemplate };
  if (!input.UsePreviousTemplate)
    return { original: await readTemplateSource(reader ?? backend.cloud, stack.place, input) };
  if (input.TemplateBody !== undefined || input.TemplateURL !== undefined) {
    throw invalid('You cannot specify both usePreviousTemplate and Template Body/Template URL.');
  }
  if (stack.revisionId === undefined) throw invalid(`Stack [${stack.name}] has no previous template to use.`);
  return backend.revisions.text(stack.revisionId);
}

/** The revision that a request proposes for a stack. Tags and topics that it leaves out carry over. */
export async function proposeRevision(
  backend: Backend,
  stack: Stack,
  input: ProposalInput,
  route: RevisionRequest['route'] = 'direct',
  reviewed?: Pick<RevisionRequest, 'source'> & { readonly revision: Revision },
): Promise<Prepared> {
  const previous =
    stack.revisionId === undefined ? undefined : await backend.revisions.revision(stack.revisionId);
  const notificationArns = input.NotificationARNs ?? previous?.stack.notificationArns ?? [];
  const notATopic = notificationArns.find((arn) => !/^arn:[\w-]+:sns:/.test(arn));
  if (notATopic !== undefined)
    throw invalid(`Notification ARN ${notATopic} is not valid. It must name an SNS topic.`);
  return prepareRevision(backend, {
    stack: { place: stack.place, stackName: stack.name, stackId: stack.id, notificationArns },
    source: reviewed?.source ?? (await sourceFor(backend, stack, input)),
    reviewed: reviewed?.revision,
    parameters: (input.Parameters ?? []).map((parameter) => ({
      key: parameter.ParameterKey ?? '',
      value: parameter.ParameterValue,
      usePreviousValue: parameter.UsePreviousValue,
      isUnknown: input.unknownParameters?.includes(parameter.ParameterKey ?? ''),
    })),
    previousParameters: previous?.parameters ?? [],
    tags: input.Tags ? tagsOf(input.Tags) : (previous?.tags ?? []),
    permissions: input,
    route,
  });
}
