import { retryOnConflict } from '../model/conflict.ts';
import { revised } from '../model/row.ts';
import { put, type Store } from '../model/store.ts';

export interface HaltPorts {
  readonly store: Store;
  onFault(stackId: string, error: unknown): void;
}

/** Our own bug never starts a rollback. The operation stays where it is, and says so. */
export async function halt(ports: HaltPorts, stackId: string, error: unknown): Promise<void> {
  const { store } = ports;
  ports.onFault(stackId, error);
  const statusReason =
    'Formwork stopped this operation because of an internal error; its log has the details. Nothing was rolled back, and a restart resumes it.';
  await retryOnConflict(async () => {
    const stack = await store.get('stacks', stackId);
    if (stack) await store.commit([put('stacks', revised(stack, { statusReason }))]);
  }).catch((failure: unknown) => ports.onFault(stackId, failure));
}
