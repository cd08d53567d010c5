import fc from 'fast-check';
import { expect, test } from 'vitest';
import { propertyRuns } from '../support/seeded.ts';
import { bodyOf, simulate } from '../support/simulate.ts';
import { template } from '../support/templates.ts';
import {
  expectAllAtRest,
  expectForecastHeld,
  expectNoDanglingReference,
  expectNothingLostOrLeaked,
  expectPoliciesKept,
  expectRestored,
  survey,
} from './property/checks.ts';
import { denying, render, scenarios } from './property/scenario.ts';

const { seed, numRuns } = propertyRuns(200);

const PRODUCER = template(
  { Anchor: { Type: 'AWS::CloudFormation::WaitConditionHandle' } },
  { Outputs: { Shared: { Value: 'shared-value', Export: { Name: 'shared' } } } },
);

async function ticks(count) {
  await new Promise(setImmediate);
  for (let tick = 0; tick < count * 4; tick++) await Promise.resolve();
}

/** Starts the update, and interferes with it as the scenario says. Returns its change set. */
async function runUpdate(world, { root, failures, mode, restartAfter }) {
  const changeSet = await world.changeSet(await render(world, root, 1), { IncludeNestedStacks: true });
  if (changeSet.Status === 'FAILED') return undefined;
  world.calls.length = 0;
  world.failWhen(() => world.isArmed && failures.includes(world.calls.length - 1), Infinity);
  world.isArmed = true;
  await world.api.ExecuteChangeSet({
    ChangeSetName: changeSet.ChangeSetId,
    DisableRollback: mode.startsWith('keep'),
  });
  await ticks(restartAfter ?? 20);
  if (mode === 'cancel') await world.api.CancelUpdateStack({ StackName: 'app' }).catch(expectTooLate);
  if (restartAfter !== undefined) await world.restart();
  await world.settle();
  return changeSet;
}

function expectTooLate(error) {
  expect(error.message).toBe('CancelUpdateStack cannot be called from current stack status');
}

/** Does what a user would to bring the stack back to rest. Returns whether anything was skipped. */
async function recover(world, { root, mode, skipStuck }) {
  const status = async () => (await world.describe()).StackStatus;
  if ((await status()) === 'UPDATE_FAILED' && mode === 'keep-then-retry') {
    const TemplateBody = bodyOf(await render(world, root, 2));
    await world.api.UpdateStack({ StackName: 'app', TemplateBody, DisableRollback: true });
    await world.settle();
  }
  if ((await status()) === 'UPDATE_FAILED') {
    await world.api.RollbackStack({ StackName: 'app' });
    await world.settle();
  }
  world.isArmed = false;
  let hasSkipped = false;
  for (let round = 0; round < 10 && (await status()) === 'UPDATE_ROLLBACK_FAILED'; round++) {
    expectNothingLostOrLeaked(await survey(world));
    const refusal = await world.api
      .ContinueUpdateRollback({ StackName: 'app', ResourcesToSkip: ['Nothing'] })
      .catch(String);
    // A named resource that depends on one made anew can never go back, so a second round always skips.
    const ResourcesToSkip = skipStuck || round > 0 ? /\[(.*?)\]/.exec(refusal)[1].split(', ') : [];
    expect(ResourcesToSkip, (await world.describe()).StackStatusReason).not.toEqual(['']);
    hasSkipped ||= ResourcesToSkip.length > 0;
    await world.api.ContinueUpdateRollback({ StackName: 'app', ResourcesToSkip });
    await world.settle();
  }
  return hasSkipped;
}

async function play(world, scenario, outcomes) {
  await world.deploy(PRODUCER, { StackName: 'producer' });
  const StackPolicyBody = scenario.policy && denying(scenario.policy);
  const created = await world.deploy(await render(world, scenario.root, 0), { StackPolicyBody });
  expect(created.StackStatus).toBe('CREATE_COMPLETE');
  const before = await survey(world);

  const changeSet = await runUpdate(world, scenario);
  const isFirstTry = (await world.describe()).StackStatus === 'UPDATE_COMPLETE';
  expectNothingLostOrLeaked(await survey(world));
  const hasSkipped = await recover(world, scenario);

  const after = await survey(world);
  const { StackStatus } = await world.describe();
  outcomes.add(StackStatus + (hasSkipped ? ' with skips' : ''));
  expectNothingLostOrLeaked(after);
  expectAllAtRest(after);
  if (!hasSkipped) expectNoDanglingReference(after);
  if (StackStatus === 'UPDATE_ROLLBACK_COMPLETE' && !hasSkipped) expectRestored(before, after, world.calls);
  if (isFirstTry) {
    await expectPoliciesKept(world, before, after);
    await expectForecastHeld(world, changeSet, before, after);
  }

  expect((await world.destroy()).StackStatus).toBe('DELETE_COMPLETE');
  const end = await survey(world);
  expectNothingLostOrLeaked(end);
  expect(end.current.size).toBe(0);
  // Only a nested stack that a cleanup had to abandon may still hold the import.
  const [shared] = await world.store.find('exports', { stackId: (await world.describe('producer')).StackId });
  expect(shared.importers.filter((name) => end.stacks.some((stack) => stack.name === name))).toEqual([]);
}

test('any update, failed at any step, keeps the invariants', { timeout: Infinity }, async () => {
  const outcomes = new Set();
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    const world = simulate(scenario);
    await play(world, scenario, outcomes).finally(() => world.close());
  });

  await fc.assert(property, { seed, numRuns, includeErrorInReport: true });

  expect([...outcomes]).toEqual(
    expect.arrayContaining([
      'UPDATE_COMPLETE',
      'UPDATE_ROLLBACK_COMPLETE',
      'UPDATE_ROLLBACK_COMPLETE with skips',
    ]),
  );
});
