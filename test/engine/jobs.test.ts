import { expect, test } from 'vitest';
import { StorageFailure } from '../../src/model/conflict.ts';
import { newJob } from '../../src/model/job.ts';
import { revised } from '../../src/model/row.ts';
import { put } from '../../src/model/store.ts';
import { Jobs } from '../../src/runtime/jobs/jobs.ts';
import { bodyOf, simulate } from '../support/simulate.ts';
import { queue, template } from '../support/templates.ts';

const JOB = newJob('test', 'subject');

async function running(advance, job = JOB, world = simulate()) {
  const faults = [];
  const jobs = new Jobs({
    store: world.store,
    clock: world.clock,
    advance,
    stackRested: (stackId) => world.backend.runtime.rested(stackId),
    onFault: (_id, error) => faults.push(error),
  });
  await world.store.commit([put('jobs', job)]);
  await jobs.resume();
  await jobs.rested(job.id);
  const after = async (milliseconds) => {
    world.clock.moveTo(world.clock.now() + milliseconds);
    await jobs.rested(job.id);
    return world.store.get('jobs', job.id);
  };
  return { jobs, faults, after };
}

test('a job waits for its due time, also the one that it sets itself', async () => {
  const world = simulate();
  const { after } = await running(
    async (advance) => {
      if (advance.job.state) return advance.finish();
      await advance.commit([], { state: { step: 1 }, dueAt: world.clock.now() + 50 });
      return {};
    },
    { ...JOB, dueAt: world.clock.now() + 100 },
    world,
  );

  expect((await after(99)).state).toBeUndefined();
  expect((await after(1)).state).toEqual({ step: 1 });
  expect(await after(50)).toBeUndefined();
});

test('an advance that was overtaken writes nothing, and the next starts from the rows', async () => {
  const world = simulate();
  const seen = [];
  await running(
    async (advance) => {
      seen.push(advance.job.state);
      if (advance.job.state) return advance.finish();
      await world.store.commit([put('jobs', revised(advance.job, { state: { by: 'another' } }))]);
      return advance.finish([put('reclaims', { id: 'stale', version: 1, operationId: '' })]);
    },
    JOB,
    world,
  );

  expect(seen).toEqual([undefined, { by: 'another' }]);
  expect(await world.store.get('reclaims', 'stale')).toBeUndefined();
});

test('a storage failure is tried again, and a bug stops the job and keeps its row', async () => {
  const errors = [new StorageFailure('full'), new Error('a bug')];
  const { faults, after } = await running(() => Promise.reject(errors.shift()));
  expect(faults).toEqual([]);

  expect(await after(1000)).toEqual(JOB);
  expect(faults).toEqual([new Error('a bug')]);
});

test('a stack that ended before it was awaited still wakes the job', async () => {
  const world = simulate();
  const { StackId } = await world.api.CreateStack({
    StackName: 'app',
    TemplateBody: bodyOf(template({ Queue: queue({}) })),
  });
  await world.settle();
  const seen = [];
  await running(
    async (advance) => {
      seen.push(advance.endedStacks);
      return advance.endedStacks ? advance.finish() : { stacks: [StackId] };
    },
    JOB,
    world,
  );

  expect(seen).toEqual([undefined, [StackId]]);
});
