import { expect, test, vi } from 'vitest';
import { startDriftSchedule } from '../../src/features/drift/schedule.ts';
import { newStack } from '../../src/features/stacks/new-stack.ts';
import { put } from '../../src/model/store.ts';
import { bodyOf, CALLER, simulate } from '../support/simulate.ts';
import { parameter, template } from '../support/templates.ts';

async function crowd(world, count) {
  const stacks = Array.from({ length: count }, (_, at) => newStack(world.backend, CALLER, `old${at}`));
  await world.store.commit(stacks.map((stack) => put('stacks', { ...stack, version: 1 })));
  return world;
}

test('a crowded place is not counted for each new stack, and its quota still holds exactly', async () => {
  const { api, store } = await crowd(simulate({ parts: { stackQuota: 2030 } }), 2000);
  const count = vi.spyOn(store, 'count');
  const TemplateBody = bodyOf(template({ Note: parameter('x') }));

  for (let at = 0; at < 30; at++) await api.CreateStack({ StackName: `new${at}`, TemplateBody });

  expect(count).toHaveBeenCalledTimes(2);
  await expect(api.CreateStack({ StackName: 'extra', TemplateBody })).rejects.toThrow('Limit for stack');
});

test('a filter that few stacks pass is answered in several short pages', async () => {
  const world = simulate();
  await world.deploy(template({ Note: parameter('x') }));
  await crowd(world, 10_000);
  const StackStatusFilter = ['CREATE_COMPLETE'];

  const { StackSummaries, NextToken } = await world.api.ListStacks({ StackStatusFilter });

  expect(StackSummaries).toEqual([]);
  expect(await world.api.ListStacks({ StackStatusFilter, NextToken })).toMatchObject({
    StackSummaries: [{ StackName: 'app' }],
    NextToken: undefined,
  });
});

test('the drift schedule counts many stacks once in a round', async () => {
  const everyMs = 2_000_000;
  const world = await crowd(simulate({ parts: { driftSchedule: { everyMs } } }), 2000);
  const [count, page] = [vi.spyOn(world.store, 'count'), vi.spyOn(world.store, 'page')];

  await startDriftSchedule(world.backend, everyMs);
  await world.settle();
  await world.advance(5000);

  expect(page.mock.calls.filter(([table]) => table === 'stacks')).toHaveLength(6);
  expect(count).toHaveBeenCalledTimes(1);
});
