import { heldCommitIn, type HeldCommit } from '../../model/held-commit.ts';
import type { Stack } from '../../model/stack.ts';
import type { Backend } from '../backend.ts';
import { executionStatusOf } from '../change-sets/find.ts';

/** A change set that could be executed now. */
export interface Waiting {
  readonly changeSetId: string;
  readonly held?: HeldCommit;
}

/** The one that most needs a reviewer: a held commit, or else the newest. */
export async function waitingIn(backend: Backend, stack: Stack): Promise<Waiting | undefined> {
  const listed = await backend.store.find('changeSets', { listedIn: stack.id });
  let newest: Waiting | undefined;
  for (const changeSet of listed.toSorted((left, right) => right.createdAt - left.createdAt)) {
    if ((await executionStatusOf(backend, { changeSet, stack })) !== 'AVAILABLE') continue;
    const waiting = { changeSetId: changeSet.id, held: heldCommitIn(changeSet) };
    if (waiting.held) return waiting;
    newest ??= waiting;
  }
  return newest;
}
