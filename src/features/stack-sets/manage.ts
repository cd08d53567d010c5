import type {
  CreateStackSetInput,
  CreateStackSetOutput,
  DeleteStackSetInput,
  UpdateStackSetInput,
} from '@aws-sdk/client-cloudformation';
import { revised } from '../../model/row.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { SetDefinition, StackSet } from '../../model/stack-set.ts';
import { placeKey, put } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { invalid, limitExceeded } from '../requests/refusals.ts';
import { readTemplateSource } from '../templates/source.ts';
import { defineSet } from './definition.ts';
import { enqueue, type Started } from './enqueue.ts';
import { definitionOf, findSet, hasInstances, inProgress, isBusy } from './find.ts';
import { importableStack } from './import.ts';
import { existingTargets } from './instances.ts';
import { administratorPlace } from './organization.ts';
import { withSettings } from './settings.ts';

const MOST_SETS = 1000;

function checkSetName(name: string): void {
  if (/^[a-zA-Z][-a-zA-Z0-9]{0,127}$/.test(name)) return;
  throw invalid(
    `1 validation error detected: Value '${name}' at 'stackSetName' failed to satisfy constraint: Member must satisfy regular expression pattern: [a-zA-Z][-a-zA-Z0-9]{0,127}`,
  );
}

function earlierCreation(existing: StackSet, token: string | undefined): CreateStackSetOutput {
  if (token === undefined || existing.token !== token)
    throw new ApiError('NameAlreadyExistsException', `StackSet ${existing.name} already exists`, 409);
  if (!existing.modified) return { StackSetId: existing.id };
  const message = `StackSet ${existing.name} was created by this request, but has been changed since.`;
  throw new ApiError('CreatedButModifiedException', message, 409);
}

/** With `StackId`, the set takes its template and parameters from that stack. */
async function firstDefinition(
  backend: Backend,
  set: StackSet,
  input: CreateStackSetInput,
): Promise<SetDefinition> {
  if (input.StackId === undefined)
    return defineSet(
      backend,
      set.permissionModel,
      await readTemplateSource(backend.cloud, set.place, input),
      input,
    );
  if (input.TemplateBody !== undefined || input.TemplateURL !== undefined)
    throw invalid('Specify exactly one of StackId, TemplateBody and TemplateURL.');
  const { stack, revision, template } = await importableStack(backend, set, input.StackId);
  const { parameters, tags } = revision;
  const previous = {
    id: '',
    version: 0,
    template,
    parameters,
    tags,
    capabilities: stack.settings.capabilities,
  };
  return defineSet(backend, set.permissionModel, template, input, previous);
}

export async function createStackSet(
  backend: Backend,
  input: CreateStackSetInput,
  caller: Caller,
): Promise<CreateStackSetOutput> {
  const { store } = backend;
  const { StackSetName: name = '', ClientRequestToken: token } = input;
  checkSetName(name);
  const place = administratorPlace(backend, caller, input.CallAs);
  const livePlace = placeKey(place);
  const [existing] = await store.find('stackSets', { livePlace, liveName: name });
  if (existing) return earlierCreation(existing, token);
  if ((await store.count('stackSets', { livePlace })) >= MOST_SETS)
    throw limitExceeded(`An account can have ${MOST_SETS} StackSets in one region.`);

  const blank: StackSet = {
    id: `${name}:${backend.entropy.uuid()}`,
    version: 1,
    name,
    place,
    token,
    status: 'ACTIVE',
    definitionId: '',
    generation: 1,
    permissionModel: 'SELF_MANAGED',
    managedExecution: false,
    regions: [],
    unitTargets: [],
  };
  const set = await withSettings(backend, blank, input);
  const definition = await firstDefinition(backend, set, input);
  await store.commit([
    put('stackSets', { ...set, definitionId: definition.id }),
    put('setDefinitions', definition),
  ]);
  return { StackSetId: set.id };
}

async function templateFor(
  { cloud }: Backend,
  set: StackSet,
  input: UpdateStackSetInput,
  previous: SetDefinition,
): Promise<string> {
  if (!input.UsePreviousTemplate) return readTemplateSource(cloud, set.place, input);
  if (input.TemplateBody === undefined && input.TemplateURL === undefined) return previous.template;
  throw invalid('You cannot specify both usePreviousTemplate and Template Body/Template URL.');
}

export function updateStackSet(
  backend: Backend,
  input: UpdateStackSetInput,
  caller: Caller,
): Promise<Started> {
  return enqueue(backend, input, caller, 'UpdateStackSet', async (before, isQueued) => {
    const set = await withSettings(backend, before, input);
    if (isQueued && set.managedExecution !== before.managedExecution) throw inProgress(before);
    if (set.permissionModel !== before.permissionModel && (isQueued || (await hasInstances(backend, set))))
      throw invalid('You cannot modify PermissionModel while the StackSet has stack instances.');
    const isNarrowed = Boolean(input.Accounts?.length || input.DeploymentTargets || input.Regions?.length);
    if (isNarrowed && input.AutoDeployment)
      throw invalid('If you specify AutoDeployment, do not specify DeploymentTargets or Regions.');
    const previous = await definitionOf(backend, set);
    const source = await templateFor(backend, set, input, previous);
    const definition = await defineSet(backend, set.permissionModel, source, input, previous);
    const outdatesAll =
      !input.UsePreviousTemplate ||
      JSON.stringify(definition.parameters) !== JSON.stringify(previous.parameters);
    return {
      kind: 'update',
      exclusive: true,
      set: {
        ...set,
        definitionId: definition.id,
        generation: set.generation + Number(outdatesAll),
        modified: true,
      },
      targets: isNarrowed ? await existingTargets(backend, set, input, isQueued) : undefined,
      writes: [put('setDefinitions', definition)],
    };
  });
}

/** Deleting what does not exist succeeds. */
export async function deleteStackSet(
  backend: Backend,
  input: DeleteStackSetInput,
  caller: Caller,
): Promise<object> {
  const set = await findSet(backend, input, caller);
  if (set?.status !== 'ACTIVE') return {};
  if (await isBusy(backend, set)) throw inProgress(set);
  if (await hasInstances(backend, set))
    throw new ApiError(
      'StackSetNotEmptyException',
      'StackSet is not empty',
      409,
      'Call DeleteStackInstances first.',
    );
  await backend.store.commit([put('stackSets', revised(set, { status: 'DELETED' }))]);
  return {};
}
