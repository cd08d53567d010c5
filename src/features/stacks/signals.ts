import type { SignalResourceInput } from '@aws-sdk/client-cloudformation';
import { textIn } from '../../catalog/schema/text.ts';
import { isHeld } from '../../model/instance.ts';
import type { Signal } from '../../model/message.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { put } from '../../model/store.ts';
import { isJsonObject, isScalar, type Json } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { invalid, limitExceeded } from '../requests/refusals.ts';
import { requireStack, whenRested } from './find.ts';
import { requireResource } from './resources.ts';

const MOST_UNREAD_SIGNALS = 1000;

async function send(
  { store, entropy, runtime }: Backend,
  stackId: string,
  to: string,
  signal: Signal,
): Promise<void> {
  if ((await store.count('messages', { stackId })) >= MOST_UNREAD_SIGNALS) {
    throw limitExceeded(`The stack holds ${MOST_UNREAD_SIGNALS} signals that nothing has read.`);
  }
  await store.commit([put('messages', { id: entropy.uuid(), version: 1, stackId, to, signal })]);
  runtime.notify(stackId);
}

export async function signalResource(
  backend: Backend,
  input: SignalResourceInput,
  caller: Caller,
): Promise<object> {
  const { LogicalResourceId: logicalId, UniqueId: uniqueId = '', Status: status = 'FAILURE' } = input;
  // A script may signal straight after its create call returns, before the resource has begun to wait.
  const stack = await whenRested(backend, await requireStack(backend, caller, input.StackName, 'bracketed'));
  if (stack.status !== 'CREATE_IN_PROGRESS' && stack.status !== 'UPDATE_IN_PROGRESS') {
    throw invalid(`Stack ${stack.id} is in ${stack.status} state and cannot be signaled`);
  }
  const instances = await backend.store.find('instances', { stackId: stack.id });
  const waiting = instances.find((instance) => instance.logicalId === logicalId && instance.step);
  if (!waiting) {
    const instance = await requireResource(backend, stack, logicalId, input.StackName);
    throw invalid(`Resource ${logicalId} is in ${instance.status} state and cannot be signaled`);
  }
  await send(backend, stack.id, waiting.id, { uniqueId, status });
  return {};
}

function signalIn(body: string): Signal {
  const malformed = new ApiError(
    'MalformedSignal',
    'A signal is JSON such as {"Status": "SUCCESS", "UniqueId": "1", "Reason": "ready", "Data": "..."}. Status is SUCCESS or FAILURE.',
  );
  let document: Json;
  try {
    document = JSON.parse(body) as Json;
  } catch {
    throw malformed;
  }
  if (!isJsonObject(document)) throw malformed;
  const { Status: status, UniqueId, Reason, Data } = document;
  if ((status !== 'SUCCESS' && status !== 'FAILURE') || !isScalar(UniqueId)) throw malformed;
  return { status, uniqueId: String(UniqueId), reason: textIn(Reason), data: textIn(Data) };
}

/** Takes a signal that was put to a wait handle's URL. It is kept until a wait condition reads it. */
export async function signalHandle(
  backend: Backend,
  stackId: string,
  token: string,
  body: string,
): Promise<void> {
  const instances = await backend.store.find('instances', { stackId });
  const handle = instances.find(
    (instance) => isHeld(instance) && instance.identity?.identifier === token,
  )?.identity;
  if (!handle)
    throw new ApiError('NoSuchHandle', 'There is no such wait handle. Its stack may have been deleted.', 404);
  await send(backend, stackId, handle.physicalId, signalIn(body));
}
