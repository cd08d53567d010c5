import assert from 'node:assert';
import { revised } from '../../../model/row.ts';
import { isUnfinished, type SetOperation, type SetTask } from '../../../model/stack-set.ts';
import { put } from '../../../model/store.ts';
import type { Advance, Next } from '../../../runtime/jobs/advance.ts';
import type { Backend } from '../../backend.ts';
import { idIn } from '../find.ts';
import { assignmentsOf, beginning, type Assignment } from './begin.ts';
import { forgettingWrites } from './history.ts';
import { driftOf, exceedsTolerance, isOpen, laneWithRoom, pendingIn } from './limits.ts';
import { cancellation, outcomeOfEnded } from './outcomes.ts';
import { Rollout } from './rollout.ts';
import { startTask } from './start-task.ts';

const OPERATIONS_AT_ONCE = 20;
const TASKS_IN_ONE_ADVANCE = 10;
/** How often an operation looks whether those of other sets that it waits for have ended. */
const LOOK_AGAIN_MS = 250;

async function runningTasks({ backend: { store }, advance, operation }: Rollout): Promise<SetTask[]> {
  if (!advance.endedStacks) return store.find('setTasks', { runningIn: operation.id });
  const found = await Promise.all(
    advance.endedStacks.map((awaitedStack) => store.find('setTasks', { awaitedStack })),
  );
  const own = found.flat().filter((task) => task.operation === operation.id);
  return [...new Map(own.map((task) => [task.id, task])).values()];
}

/** Records the stacks' operations that have ended. Returns the stacks that were looked at and are still awaited. */
async function collect(rollout: Rollout): Promise<string[]> {
  const { backend } = rollout;
  const awaited: string[] = [];
  for (const task of await runningTasks(rollout)) {
    const begun = await backend.store.get('operations', task.stackOperationId ?? '');
    assert(begun, `the stack operation of ${task.id} is missing`);
    if (begun.phase !== 'done') awaited.push(begun.stackId);
    else await rollout.record(task, await outcomeOfEnded(backend, rollout.operation, begun));
  }
  return awaited;
}

function reasonToCancel(operation: SetOperation): string | undefined {
  if (operation.status === 'STOPPING') return 'Cancelled since the operation was stopped';
  return exceedsTolerance(operation) ? 'Cancelled since failure tolerance has exceeded' : undefined;
}

async function nextTask({ backend, operation }: Rollout): Promise<SetTask | undefined> {
  const lane = reasonToCancel(operation)
    ? operation.lanes?.find((each) => pendingIn(each) > 0)
    : laneWithRoom(operation);
  if (!lane) return undefined;
  const { rows } = await backend.store.page(
    'setTasks',
    { pendingIn: `${operation.id}/${lane.region}` },
    { limit: 1 },
  );
  assert(rows[0], `${operation.id} counts a task in ${lane.region} that it does not have`);
  return rows[0];
}

async function conclude({ backend, advance, operation }: Rollout): Promise<void> {
  const outcome = exceedsTolerance(operation) ? 'FAILED' : 'SUCCEEDED';
  const ended = revised(operation, {
    status: operation.status === 'STOPPING' ? 'STOPPED' : outcome,
    endedAt: backend.clock.now(),
  });
  const set =
    operation.kind === 'detect-drift' ? await backend.store.get('stackSets', operation.setId) : undefined;
  const drift = set ? [put('stackSets', revised(set, { drift: driftOf(ended) }))] : [];
  await advance.commit([put('setOperations', ended), ...drift]);
}

async function carryOn(rollout: Rollout): Promise<Next> {
  const stacks = await collect(rollout);
  for (let taken = 0; taken < TASKS_IN_ONE_ADVANCE && !rollout.advance.signal.aborted; taken++) {
    const task = await nextTask(rollout);
    if (!task) {
      if (rollout.operation.lanes?.some(isOpen)) return { stacks };
      await conclude(rollout);
      break;
    }
    const reason = reasonToCancel(rollout.operation);
    if (reason !== undefined) await rollout.record(task, cancellation(rollout.operation, reason));
    const awaited = reason === undefined ? await startTask(rollout, task) : undefined;
    if (awaited !== undefined) stacks.push(awaited);
  }
  return { stacks, again: true };
}

async function overlaps(
  { store }: Backend,
  running: SetOperation,
  assignments: readonly Assignment[],
): Promise<boolean> {
  for (const { target } of assignments)
    if (await store.get('setTasks', idIn(running.id, target))) return true;
  return false;
}

/** Begins the first operation in the queue, unless it would work where one under way does. */
async function begin(
  backend: Backend,
  advance: Advance,
  queued: SetOperation,
  running: readonly SetOperation[],
): Promise<Next> {
  for (const id of queued.waitsFor ?? []) {
    const other = await backend.store.get('setOperations', id);
    if (!other || !isUnfinished(other)) continue;
    return other.setId === queued.setId ? {} : { at: backend.clock.now() + LOOK_AGAIN_MS };
  }
  if (running.some(({ exclusive }) => exclusive || queued.exclusive)) return {};
  const assignments = await assignmentsOf(backend, queued);
  for (const other of running) {
    if (!(await overlaps(backend, other, assignments))) continue;
    // It is noted, so that the comparison is not made again for each instance of the other.
    await advance.commit([put('setOperations', revised(queued, { waitsFor: [other.id] }))]);
    return {};
  }
  await advance.commit(beginning(queued, assignments));
  return { again: true };
}

async function tidyUp(backend: Backend, advance: Advance): Promise<Next> {
  const writes = await forgettingWrites(backend, advance.job.subjectId);
  if (writes.length === 0) return advance.finish();
  await advance.commit(writes);
  return { again: true };
}

/** Moves on a set's operations. They begin in the order of their requests, so those under way come first. */
export async function advanceStackSet(backend: Backend, advance: Advance): Promise<Next> {
  const filter = { unfinishedIn: advance.job.subjectId };
  const { rows: operations } = await backend.store.page('setOperations', filter, {
    limit: OPERATIONS_AT_ONCE,
  });
  if (operations.length === 0) return tidyUp(backend, advance);
  const running = operations.filter(({ lanes }) => lanes);
  const queued = operations.find(({ lanes }) => !lanes);
  const wishes: Next[] = [];
  for (const operation of running) wishes.push(await carryOn(new Rollout(backend, advance, operation)));
  if (queued) wishes.push(await begin(backend, advance, queued, running));
  return {
    again: wishes.some(({ again }) => again),
    at: wishes.at(-1)?.at,
    stacks: wishes.flatMap(({ stacks = [] }) => stacks),
  };
}
