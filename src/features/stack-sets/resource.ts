import assert from 'node:assert';
import type { Identity } from '../../catalog/facts.ts';
import { coerceProperties } from '../../catalog/schema/coerce.ts';
import { validateProperties } from '../../catalog/schema/validate.ts';
import { jobId } from '../../model/job.ts';
import type {
  CreateRequest,
  DeleteRequest,
  Deletion,
  Failed,
  Made,
  Pending,
  Progress,
  UpdateRequest,
} from '../../model/provider.ts';
import type { Caller } from '../../model/service.ts';
import { isUnfinished, STACK_SET_TYPE, type SetOperation, type StackSet } from '../../model/stack-set.ts';
import { memberAt, type JsonObject } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import type { Backend } from '../backend.ts';
import { whenJobRested } from '../jobs.ts';
import { failingIfRefused } from '../requests/as-failures.ts';
import { invalid } from '../requests/refusals.ts';
import { wireTags } from '../requests/tags.ts';
import { checkPreferences } from './enqueue.ts';
import { isBusy, operationRowId, ROLLOUT_JOB } from './find.ts';
import { createStackSet, deleteStackSet } from './manage.ts';
import { NO_ORGANIZATION, organizationOf } from './organization.ts';
import { adding, checking, removing, updating, type SetProperties, type Step } from './resource-steps.ts';

const LOOK_AGAIN_MS = 250;

type Request = CreateRequest | UpdateRequest | DeleteRequest;

function identityOf(id: string): Identity {
  return { identifier: id, physicalId: id, attributes: { StackSetId: id } };
}

function callerOf({ place }: Request): Caller {
  return { ...place, accessKeyId: '' };
}

/** A template cannot activate trusted access, so where no organisation is described it is taken to be on. */
function trusting(backend: Backend, { place }: Request): Backend {
  if (backend.organization) return backend;
  return { ...backend, organization: { ...organizationOf(backend, place.account), trustedAccess: true } };
}

function typed({ catalog }: Backend, properties: JsonObject, shouldCheck: boolean): SetProperties {
  const facts = catalog(STACK_SET_TYPE);
  assert(facts, 'the catalogue has the stack set type');
  const coerced = coerceProperties(facts, properties);
  const [violation] = shouldCheck ? validateProperties(facts, coerced) : [];
  if (violation) throw invalid(`Model validation failed (${violation.message})`);
  return coerced as unknown as SetProperties;
}

/** As on AWS, the tags of the stack that holds the set reach its stacks too. */
function desiredBy(backend: Backend, { properties, owner }: CreateRequest | UpdateRequest): SetProperties {
  const desired = typed(backend, properties, true);
  checkPreferences(desired.OperationPreferences);
  const own = desired.Tags ?? [];
  const inherited = (owner?.tags ?? []).filter(({ key }) => !own.some(({ Key }) => Key === key));
  return { ...desired, Tags: [...wireTags(inherited), ...own] };
}

async function failureOf({ store }: Backend, operation: SetOperation): Promise<Failed> {
  const task = (await store.find('setTasks', { operation: operation.id })).find(
    ({ status }) => status === 'FAILED',
  );
  const cause = task ? ` In ${task.place.account} ${task.place.region}: ${task.reason}` : '';
  const message = `Stack set operation [${operation.operationId}] was unexpectedly stopped or failed.${cause}`;
  return { status: 'failed', code: 'GeneralServiceException', message };
}

/** Takes the steps one after another. Each one's operation id comes from the token, so a repeated call starts none twice. */
async function perform(
  backend: Backend,
  request: Request,
  setId: string,
  { CallAs, OperationPreferences }: SetProperties,
  steps: readonly Step[],
): Promise<Pending | Failed | undefined> {
  const { store, clock } = backend;
  const reached = Number(memberAt(request.state, 'step') ?? 0);
  for (const [at, step] of [...steps.entries()].slice(reached)) {
    const pending = {
      status: 'pending',
      state: { step: at },
      askAgainAt: clock.now() + LOOK_AGAIN_MS,
    } as const;
    const OperationId = `${request.token}-${at}`;
    const rowId = operationRowId(setId, OperationId);
    if (!(await store.get('setOperations', rowId))) {
      const set = await store.get('stackSets', setId);
      assert(set, `the stack set ${setId} is missing`);
      if (await isBusy(backend, set)) return pending;
      const input = { StackSetName: setId, CallAs, OperationPreferences, OperationId };
      await step({ backend, caller: callerOf(request), set, input });
    }
    await whenJobRested(backend, jobId(ROLLOUT_JOB, setId));
    const operation = await store.get('setOperations', rowId);
    if (operation && isUnfinished(operation)) return pending;
    if (operation && operation.status !== 'SUCCEEDED') return failureOf(backend, operation);
  }
  return undefined;
}

function answering<T>(work: () => Promise<T>): Promise<T | Failed> {
  return failingIfRefused(work, ({ code }) =>
    code === 'NameAlreadyExistsException' ? 'AlreadyExists' : 'InvalidRequest',
  );
}

function made({ organization }: Backend, id: string, { PermissionModel }: SetProperties): Progress<Made> {
  const note = PermissionModel === 'SERVICE_MANAGED' && !organization?.units ? NO_ORGANIZATION : undefined;
  return { status: 'done', result: { ...identityOf(id), note } };
}

function gone({ identifier }: UpdateRequest | DeleteRequest): Failed {
  return { status: 'failed', code: 'NotFound', message: `StackSet ${identifier} not found` };
}

export function createSetResource(given: Backend, request: CreateRequest): Promise<Progress<Made>> {
  const backend = trusting(given, request);
  return answering(async () => {
    const desired = desiredBy(backend, request);
    const groups = desired.StackInstancesGroup ?? [];
    const input = { ...desired, ClientRequestToken: request.token };
    const { StackSetId: id = '' } = await createStackSet(backend, input, callerOf(request));
    const steps = [checking(groups), ...groups.map(adding)];
    const halt = await answering(() => perform(backend, request, id, desired, steps));
    if (!halt) return made(backend, id, desired);
    return halt.status === 'pending'
      ? { ...halt, identity: identityOf(id) }
      : { ...halt, leftBehind: identityOf(id) };
  });
}

/** Absent for a resource from a store of format 1, which the simulated cloud recorded and which has no stacks. */
function setOf(
  { store }: Backend,
  { identifier }: UpdateRequest | DeleteRequest,
): Promise<StackSet | undefined> {
  return store.get('stackSets', identifier);
}

function changesSetItself({ properties, previous, previousTags = [], owner }: UpdateRequest): boolean {
  const blank = { StackInstancesGroup: null, OperationPreferences: null, CallAs: null };
  const tagsAreSame = JSON.stringify(previousTags) === JSON.stringify(owner?.tags ?? []);
  return !tagsAreSame || !sameValue({ ...properties, ...blank }, { ...previous, ...blank });
}

export function updateSetResource(given: Backend, request: UpdateRequest): Promise<Progress<Made>> {
  const backend = trusting(given, request);
  return answering(async () => {
    const set = await setOf(backend, request);
    if (!set && request.rollingBack) return { status: 'done', result: identityOf(request.identifier) };
    if (!set)
      throw invalid(
        'An earlier release recorded this stack set without deploying it. Give it a new StackSetName to deploy it.',
      );
    if (set.status === 'DELETED') return gone(request);
    const desired = desiredBy(backend, request);
    const groups = desired.StackInstancesGroup ?? [];
    const steps = [
      checking(groups),
      removing(typed(backend, request.previous, false).StackInstancesGroup ?? [], groups),
      ...(changesSetItself(request) ? [updating(desired)] : []),
      ...groups.map(adding),
    ];
    return (await perform(backend, request, set.id, desired, steps)) ?? made(backend, set.id, desired);
  });
}

export function deleteSetResource(given: Backend, request: DeleteRequest): Promise<Progress<Deletion>> {
  const backend = trusting(given, request);
  return answering(async () => {
    const set = await setOf(backend, request);
    if (!set && backend.cloud.embedded) return backend.cloud.provider.delete(request);
    if (set?.status !== 'ACTIVE') return gone(request);
    const declared = typed(backend, request.properties, false);
    const steps: Step[] = [
      removing(declared.StackInstancesGroup ?? [], []),
      async ({ caller, input }) => {
        await deleteStackSet(backend, { ...input, StackSetName: set.id }, caller);
      },
    ];
    return (await perform(backend, request, set.id, declared, steps)) ?? { status: 'done', result: {} };
  });
}
