import assert from 'node:assert';
import { revised } from '../../../model/row.ts';
import type { Lane, SetOperation, SetTask, StackInstance } from '../../../model/stack-set.ts';
import { put, remove, type Write } from '../../../model/store.ts';
import type { Advance } from '../../../runtime/jobs/advance.ts';
import type { Backend } from '../../backend.ts';
import { idIn } from '../find.ts';

/** What becomes of a task, and of its instance. */
export interface Outcome {
  readonly task: Partial<SetTask> & { readonly status: Exclude<SetTask['status'], 'PENDING'> };
  readonly instance?: Partial<StackInstance> | 'removed';
}

const COUNTERS = {
  RUNNING: 'running',
  SUCCEEDED: 'succeeded',
  FAILED: 'failed',
  CANCELLED: 'cancelled',
} as const;

function counted(lane: Lane, before: SetTask, { status }: Outcome['task']): Lane {
  const left = { ...lane, running: lane.running - Number(before.status === 'RUNNING') };
  return { ...left, [COUNTERS[status]]: left[COUNTERS[status]] + 1 };
}

/**
 * An operation under way, for one advance. Its counts change in the same batch as each task, so no decision
 * reads more than one task, however large the set.
 */
export class Rollout {
  constructor(
    readonly backend: Backend,
    readonly advance: Advance,
    public operation: SetOperation,
  ) {}

  async instanceOf({ setId, place }: SetTask): Promise<StackInstance> {
    const instance = await this.backend.store.get('stackInstances', idIn(setId, place));
    assert(instance, `the instance ${idIn(setId, place)} is missing`);
    return instance;
  }

  async record(task: SetTask, outcome: Outcome, alongside: readonly Write[] = []): Promise<void> {
    const { lanes = [], driftedCount } = this.operation;
    const changes = outcome.instance;
    const operation = revised(this.operation, {
      lanes: lanes.map((lane) =>
        lane.region === task.place.region ? counted(lane, task, outcome.task) : lane,
      ),
      driftedCount: driftedCount + Number(changes !== 'removed' && changes?.drift?.status === 'DRIFTED'),
    });
    const writes = [
      put('setOperations', operation),
      put('setTasks', revised(task, outcome.task)),
      ...alongside,
    ];
    if (changes) {
      const instance = await this.instanceOf(task);
      writes.push(
        changes === 'removed'
          ? remove('stackInstances', instance)
          : put('stackInstances', revised(instance, changes)),
      );
    }
    await this.advance.commit(writes);
    this.operation = operation;
  }
}
