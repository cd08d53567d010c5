import type { DeleteRequest, Deletion, Progress } from '../../../../model/provider.ts';
import { finalSnapshotId } from '../../../simulated/snapshots.ts';
import { look, notFound, type Attempt } from './attempt.ts';

export async function remove(attempt: Attempt, request: DeleteRequest): Promise<Progress<Deletion>> {
  const { definition, facts, memory } = attempt;
  const { identifier: id, token, properties: declared, survivors } = request;
  const snapshotId =
    request.snapshot && facts.takesSnapshots && !facts.skipsSnapshot?.(declared)
      ? finalSnapshotId(request)
      : undefined;
  const gone = { status: 'done', result: snapshotId ? { snapshotId } : {} } as const;
  const target = { ...attempt.scope, id, declared };
  const found = await look(definition, target);
  // What went before our delete was accepted left no snapshot of ours.
  const mayBeOurDoing = snapshotId ? memory.stage > 0 : request.state !== undefined;
  if (!found && !mayBeOurDoing) throw notFound(facts.type, id);
  if (!found) return gone;
  if (memory.stage > 0) return attempt.pause(`it is ${found.busy ?? 'still there'}`);
  const next = await definition.delete({ ...target, found, token, snapshotId, survivors });
  if (typeof next === 'object') return { status: 'done', result: { note: next.left } };
  if (next !== 'again') attempt.advance();
  if (next) return attempt.pause('it is being deleted');
  return definition.settles && (await look(definition, target)) ? attempt.pause('it is being deleted') : gone;
}
