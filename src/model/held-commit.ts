import type { ChangeSet } from './change-set.ts';

/** A commit that Git sync will not deploy unasked. The server knows of it only through its change set. */
export interface HeldCommit {
  readonly commit: string;
  readonly objections: string;
}

const HELD = ' is held. Executing this approves it. ';

/** The description of a commit's change set. */
export function describeCommit(commit: string, objections: readonly string[]): string {
  return `Commit ${commit}${objections.length > 0 ? HELD + objections.join(' ') : ''}`;
}

export function heldCommitIn({
  name,
  description = '',
}: Pick<ChangeSet, 'name' | 'description'>): HeldCommit | undefined {
  const [opening, commit] = /^Commit ([\da-f]+)/.exec(description) ?? [];
  if (!name.startsWith('sync-') || !opening || !commit) return undefined;
  const rest = description.slice(opening.length);
  return rest.startsWith(HELD) ? { commit, objections: rest.slice(HELD.length) } : undefined;
}
