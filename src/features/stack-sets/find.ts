import assert from 'node:assert';
import type { CallAs } from '@aws-sdk/client-cloudformation';
import { jobId } from '../../model/job.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { SetDefinition, SetOperation, StackInstance, StackSet } from '../../model/stack-set.ts';
import { placeKey } from '../../model/store.ts';
import { arnIn, type Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { whenJobRested } from '../jobs.ts';
import { administratorPlace } from './organization.ts';

export const ROLLOUT_JOB = 'stack-set';

export interface SetAddress {
  readonly StackSetName?: string;
  readonly CallAs?: CallAs;
}

export function arnOf(set: StackSet): string {
  return arnIn(set.place, 'cloudformation', `stackset/${set.id}`);
}

/** The id of a set's instance, or of an operation's task, in one place. */
export function idIn(ownerId: string, place: Place): string {
  return `${ownerId}/${placeKey(place)}`;
}

export function operationRowId(setId: string, operationId: string): string {
  return `${setId}/${operationId}`;
}

export function idInArn(nameOrArn: string): string {
  return nameOrArn.replace(/^arn:[^/]*:stackset\//, '');
}

/** An active set by its name, or any set of the caller's by its id or ARN. */
export async function findSet(
  backend: Backend,
  input: SetAddress,
  caller: Caller,
): Promise<StackSet | undefined> {
  const place = placeKey(administratorPlace(backend, caller, input.CallAs));
  const name = idInArn(input.StackSetName ?? '');
  const [set] = name.includes(':')
    ? [await backend.store.get('stackSets', name)]
    : await backend.store.find('stackSets', { livePlace: place, liveName: name });
  if (!set || placeKey(set.place) !== place) return undefined;
  return input.CallAs === 'DELEGATED_ADMIN' && set.permissionModel === 'SELF_MANAGED' ? undefined : set;
}

function setNotFound({ StackSetName }: SetAddress): ApiError {
  return new ApiError('StackSetNotFoundException', `StackSet ${StackSetName} not found`, 404);
}

export async function requireActiveSet(
  backend: Backend,
  input: SetAddress,
  caller: Caller,
): Promise<StackSet> {
  const set = await findSet(backend, input, caller);
  if (set?.status !== 'ACTIVE') throw setNotFound(input);
  return set;
}

/** A set to describe, once the work that is ready has run, where describes wait for that. */
export async function requireRestedSet(
  backend: Backend,
  input: SetAddress,
  caller: Caller,
): Promise<StackSet> {
  const set = await findSet(backend, input, caller);
  if (!set) throw setNotFound(input);
  await whenJobRested(backend, jobId(ROLLOUT_JOB, set.id));
  return (await backend.store.get('stackSets', set.id)) ?? set;
}

export async function requireOperation(
  { store }: Backend,
  set: StackSet,
  operationId = '',
): Promise<SetOperation> {
  const operation = await store.get('setOperations', operationRowId(set.id, operationId));
  if (operation) return operation;
  throw new ApiError(
    'OperationNotFoundException',
    `Operation ${operationId} not found in StackSet ${set.name}`,
    404,
  );
}

export async function requireInstance(
  { store }: Backend,
  set: StackSet,
  place: Place,
): Promise<StackInstance> {
  const instance = await store.get('stackInstances', idIn(set.id, place));
  if (instance) return instance;
  const message = `Stack instance with [Account: ${place.account}, Region: ${place.region}] not found in StackSet ${set.name}`;
  throw new ApiError('StackInstanceNotFoundException', message, 404);
}

export async function definitionOf(
  { store }: Backend,
  { definitionId }: StackSet | SetOperation,
): Promise<SetDefinition> {
  const definition = await store.get('setDefinitions', definitionId);
  assert(definition, `the stack set definition ${definitionId} is missing`);
  return definition;
}

export async function hasInstances({ store }: Backend, set: StackSet, region?: string): Promise<boolean> {
  const filter = { setId: set.id, ...(region !== undefined && { region }) };
  return (await store.page('stackInstances', filter, { limit: 1 })).rows.length > 0;
}

export async function isBusy({ store }: Backend, set: StackSet): Promise<boolean> {
  return (await store.page('setOperations', { unfinishedIn: set.id }, { limit: 1 })).rows.length > 0;
}

export function inProgress(set: StackSet): ApiError {
  return new ApiError(
    'OperationInProgressException',
    `Another Operation on StackSet ${arnOf(set)} is in progress`,
    409,
  );
}
