import assert from 'node:assert';
import type { Identity } from '../../catalog/facts.ts';
import type { Instance } from '../../model/instance.ts';
import type { Failed, Pending } from '../../model/provider.ts';
import type { Stack } from '../../model/stack.ts';
import { begin, type Order } from '../begin.ts';
import { inheritedHooks } from '../hooks/consult.ts';
import type { Run, RunRecords } from '../run.ts';

export type ChildState = Pick<RunRecords, 'stack' | 'operation'>;

export function identityOf({ id, outputs }: Stack): Identity {
  const attributes = Object.fromEntries(outputs.map(({ key, value }) => [`Outputs.${key}`, value]));
  return { identifier: id, physicalId: id, attributes };
}

export function childFailure(message: string): Failed {
  return { status: 'failed', code: 'GeneralServiceException', message, verbatim: true };
}

/** Reads the rows of the stack behind an instance. */
export function readChild(
  run: Run,
  { identity, logicalId }: Instance,
  then: (child: RunRecords) => void,
): void {
  assert(identity, `${logicalId} has no nested stack`);
  run.journal.ask('child', { stackId: identity.identifier }, then);
}

/**
 * Begins an operation on a nested stack. The answer makes the parent's step record that, in the same
 * commit, and ask again at once; `state` is then handed back, and the step follows the child.
 */
export function beginChild(run: Run, child: Stack, order: Order, state = 'begun'): Pending {
  const { roleArn, retainExceptOnCreate } = run.stack.settings;
  const stack = { ...child, settings: { ...child.settings, roleArn, retainExceptOnCreate } };
  const { now } = run.journal;
  const { writes } = begin(
    stack,
    { ...order, nested: true, hooks: inheritedHooks(run), keyName: run.operation.keyName },
    { now, entropy: run.tools.entropy },
  );
  for (const write of writes) run.journal.write(write);
  return { status: 'pending', state, askAgainAt: now, identity: identityOf(child) };
}

/** Drives the child's operation to its end, unless it has ended already. */
export function followChild(run: Run, instance: Instance, then: (child: ChildState) => void): void {
  readChild(run, instance, (child) => {
    if (child.operation.phase === 'done' || !child.operation.nested) then(child);
    else run.family.follow(child, run, then);
  });
}
