/**
 * Runs in Temporal's sandbox, and is replayed from its history: a change to the order of its steps needs
 * `patched`. It knows only which work is due when. All else is in PostgreSQL.
 */
import {
  condition,
  continueAsNew,
  defineSignal,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { ShiftEnd, WorkId } from '../../model/work.ts';

const LONGEST_HISTORY = 1000;

const { shift } = proxyActivities<{ shift: (workId: WorkId) => Promise<ShiftEnd> }>({
  // This is how long a server may be silent before its work goes to another.
  heartbeatTimeout: '10 seconds',
  startToCloseTimeout: '30 days',
  retry: { initialInterval: '1 second', maximumInterval: '4 seconds' },
});

export async function formworkWork(workId: WorkId): Promise<void> {
  let isSummoned = false;
  setHandler(defineSignal('summon'), () => void (isSummoned = true));
  while (workflowInfo().historyLength < LONGEST_HISTORY) {
    isSummoned = false;
    const end = await shift(workId);
    if (end.isOver && !isSummoned) return;
    if (end.isOver || end.sleepMs === 0) continue;
    await (end.sleepMs === undefined
      ? condition(() => isSummoned)
      : condition(() => isSummoned, end.sleepMs));
  }
  await continueAsNew<typeof formworkWork>(workId);
}
