import type {
  CreateGeneratedTemplateInput,
  CreateGeneratedTemplateOutput,
  DeleteGeneratedTemplateInput,
  ResourceDefinition,
  TemplateConfiguration,
  UpdateGeneratedTemplateInput,
  UpdateGeneratedTemplateOutput,
} from '@aws-sdk/client-cloudformation';
import type { GeneratedResource, GeneratedTemplate } from '../../model/generated-template.ts';
import { newJob } from '../../model/job.ts';
import { revised } from '../../model/row.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { placeKey, put, remove } from '../../model/store.ts';
import { listed } from '../../template/diagnostic.ts';
import { arnIn } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { startJob } from '../jobs.ts';
import { invalid, limitExceeded } from '../requests/refusals.ts';
import { requireStack } from '../stacks/find.ts';
import { identifierOf } from './identifiers.ts';
import { findGenerated, requireGenerated, TEMPLATE_JOB } from './template-records.ts';

const MOST_RESOURCES = 500;
const MOST_TEMPLATES = 1000;

type Configuration = GeneratedTemplate['configuration'];

function configured(given: TemplateConfiguration | undefined, before?: Configuration): Configuration {
  return {
    DeletionPolicy: given?.DeletionPolicy ?? before?.DeletionPolicy ?? 'RETAIN',
    UpdateReplacePolicy: given?.UpdateReplacePolicy ?? before?.UpdateReplacePolicy ?? 'RETAIN',
  };
}

async function checkNameFree(backend: Backend, caller: Caller, name: string): Promise<void> {
  if (name.startsWith('arn:')) throw invalid('The name of a generated template cannot begin with "arn:".');
  if (await findGenerated(backend, caller, name))
    throw new ApiError('AlreadyExistsException', `The generated template ${name} already exists.`);
}

function withAdded(
  { catalog }: Backend,
  kept: readonly GeneratedResource[],
  added: readonly ResourceDefinition[] = [],
): GeneratedResource[] {
  const resources = [...kept];
  for (const { ResourceType: type = '', ResourceIdentifier, LogicalResourceId: logicalId } of added) {
    const identifier = identifierOf(catalog, type, ResourceIdentifier);
    if (resources.some((each) => each.type === type && each.identifier === identifier))
      throw invalid(`The ${type} ${identifier} is in the template more than once.`);
    if (logicalId !== undefined && !/^[A-Za-z\d]{1,255}$/.test(logicalId))
      throw invalid(`Resource name ${logicalId} is non alphanumeric.`);
    if (logicalId !== undefined && resources.some((each) => each.logicalId === logicalId))
      throw invalid(`The logical id ${logicalId} is in the template more than once.`);
    resources.push({ type, identifier, logicalId });
  }
  if (resources.length <= MOST_RESOURCES) return resources;
  throw limitExceeded(`A generated template may have at most ${MOST_RESOURCES} resources.`);
}

export async function createGeneratedTemplate(
  backend: Backend,
  input: CreateGeneratedTemplateInput,
  caller: Caller,
): Promise<CreateGeneratedTemplateOutput> {
  const { GeneratedTemplateName: name = '', StackName } = input;
  const place = { account: caller.account, region: caller.region };
  await checkNameFree(backend, caller, name);
  if ((await backend.store.count('generatedTemplates', { place: placeKey(place) })) >= MOST_TEMPLATES)
    throw limitExceeded(`There may be at most ${MOST_TEMPLATES} generated templates. Delete one.`);
  const now = backend.clock.now();
  const generated: GeneratedTemplate = {
    id: arnIn(place, 'cloudformation', `generatedTemplate/${backend.entropy.uuid()}`),
    version: 1,
    place,
    name,
    status: 'CREATE_IN_PROGRESS',
    createdAt: now,
    updatedAt: now,
    stackId: StackName === undefined ? undefined : (await requireStack(backend, caller, StackName)).id,
    configuration: configured(input.TemplateConfiguration),
    resources: withAdded(backend, [], input.Resources),
  };
  await startJob(backend, newJob(TEMPLATE_JOB, generated.id), [put('generatedTemplates', generated)]);
  return { GeneratedTemplateId: generated.id };
}

export async function updateGeneratedTemplate(
  backend: Backend,
  input: UpdateGeneratedTemplateInput,
  caller: Caller,
): Promise<UpdateGeneratedTemplateOutput> {
  const generated = await requireGenerated(backend, caller, input.GeneratedTemplateName);
  const { NewGeneratedTemplateName: name = generated.name, RemoveResources: removed = [] } = input;
  if (generated.status.endsWith('_IN_PROGRESS'))
    throw invalid(
      `The generated template ${generated.name} is in ${generated.status} state and can not be updated.`,
    );
  if (name !== generated.name) await checkNameFree(backend, caller, name);
  const strays = removed.filter(
    (logicalId) => !generated.resources.some((each) => each.logicalId === logicalId),
  );
  if (strays.length > 0) throw invalid(`Resources ${listed(strays)} are not in the generated template.`);
  const kept = generated.resources
    .filter(({ logicalId = '' }) => !removed.includes(logicalId))
    // One that failed is always tried again.
    .map(({ type, identifier, logicalId, reading }) => ({
      type,
      identifier,
      logicalId,
      reading: input.RefreshAllResources ? undefined : reading,
    }));
  const updated = revised(generated, {
    name,
    status: 'UPDATE_IN_PROGRESS',
    reason: undefined,
    updatedAt: backend.clock.now(),
    configuration: configured(input.TemplateConfiguration, generated.configuration),
    resources: withAdded(backend, kept, input.AddResources),
  });
  await startJob(backend, newJob(TEMPLATE_JOB, generated.id), [put('generatedTemplates', updated)]);
  return { GeneratedTemplateId: generated.id };
}

/** A job that is at work on it finds it gone, and ends. */
export async function deleteGeneratedTemplate(
  backend: Backend,
  input: DeleteGeneratedTemplateInput,
  caller: Caller,
): Promise<object> {
  const generated = await requireGenerated(backend, caller, input.GeneratedTemplateName);
  await backend.store.commit([remove('generatedTemplates', generated)]);
  return {};
}
