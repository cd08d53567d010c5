import type { StackDefinition } from '@aws-sdk/client-cloudformation';
import type { Deployment, Revision } from '../../model/revision.ts';
import { ApiError } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { parseDocument } from '../../template/document.ts';
import type { Parameter } from '../../template/parameters.ts';
import { readOutline } from '../../template/read-template.ts';
import type { Backend } from '../backend.ts';
import { explainingTemplate, invalid } from '../requests/refusals.ts';
import { prepareRevision, type Prepared, type RevisionRequest } from '../templates/prepare.ts';
import { readTemplateSource } from '../templates/source.ts';

interface Deployed {
  readonly stack: Stack;
  readonly before?: Deployment;
}

/** A refactor has no way to acknowledge a capability, and makes nothing that would need one. */
const PERMISSIONS = { Capabilities: ['CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'] } as const;

/** A parameter keeps the value that it has in its own stack, or else in the one that it comes from. */
function carriedParameters(source: string, revisions: readonly Revision[]): Parameter[] {
  const known = revisions.flatMap(({ parameters }) => parameters);
  const names = [...readOutline(parseDocument(source)).parameters.keys()];
  return names.flatMap((name) => known.find(({ key }) => key === name) ?? []);
}

async function prepare(
  backend: Backend,
  { stack, before }: Deployed,
  definition: StackDefinition | undefined,
  all: readonly Deployed[],
): Promise<Prepared> {
  const source: RevisionRequest['source'] = definition
    ? { original: await readTemplateSource(backend.cloud, stack.place, definition) }
    : await backend.revisions.text(stack.revisionId ?? '');
  const revisions = [before, ...all.map((each) => each.before)].flatMap((each) => each?.revision ?? []);
  const text = source.processed ?? source.original;
  const parameters = await explainingTemplate(text, () => carriedParameters(text, revisions));
  const outside = Object.fromEntries(revisions.toReversed().flatMap((each) => Object.entries(each.outside)));
  const types = Object.fromEntries(
    revisions.toReversed().flatMap((each) => Object.entries(each.types ?? {})),
  );
  const notificationArns = before?.revision.stack.notificationArns ?? [];
  const prepared = await prepareRevision(backend, {
    stack: { place: stack.place, stackName: stack.name, stackId: stack.id, notificationArns },
    source,
    parameters: parameters.map(({ key, value }) => ({ key, value })),
    previousParameters: [],
    tags: before?.revision.tags ?? [],
    permissions: PERMISSIONS,
    route: 'direct',
    // Stored values and the versions of types are not read again: one that has changed since is a matter for the next update.
    reviewed: revisions[0] && { ...revisions[0], parameters, outside, types },
  });
  if (prepared.revision.failure !== undefined) throw invalid(prepared.revision.failure);
  if (prepared.blueprint.resources.size === 0)
    throw invalid('A refactor cannot leave a stack empty. Add a resource to it first.');
  return prepared;
}

/** The revision that a stack would have after the refactor. */
export function prepareAfter(
  backend: Backend,
  deployed: Deployed,
  definition: StackDefinition | undefined,
  all: readonly Deployed[],
): Promise<Prepared> {
  return prepare(backend, deployed, definition, all).catch((error: unknown) => {
    throw error instanceof ApiError ? invalid(`Stack ${deployed.stack.name}: ${error.message}`) : error;
  });
}
