import { expect, test } from 'vitest';
import { describeCommit } from '../../src/model/held-commit.ts';
import { database, nestedStack, parameter, queue, template } from '../support/templates.ts';
import { world } from './console-world.ts';

test('the critical path follows dependencies forwards, and backwards in a delete', async () => {
  const { deploy, destroy, query } = world({ pace: 1000 });
  const after = (DependsOn) => parameter('x', undefined, { DependsOn });
  const { StackId } = await deploy(
    template({ A: parameter('x'), B: after('A'), C: after('B'), Aside: parameter('x') }),
  );
  const path = async () =>
    (await query('timeline', { stack: StackId })).spans
      .filter(({ isCritical }) => isCritical)
      .map(({ logicalId }) => logicalId);
  expect(await path()).toEqual(['A', 'B', 'C']);

  await destroy();

  expect(await path()).toEqual(['C', 'B', 'A']);
});

test('the root cause is the resource that failed, and not those that were cancelled for it', async () => {
  const { deploy, failNext, query } = world({ pace: 1000 });
  failNext('create', 'Bad');
  await deploy(template({ Slow: queue(), Bad: queue() }));

  const { failures } = await query('stack', { stack: 'app' });

  expect(failures.map(({ logicalId }) => logicalId)).toEqual(['Bad']);
});

test('a deletion is previewed into nested stacks, but not into one that is retained', async () => {
  const { deploy, upload, query } = world();
  const url = await upload('child', template({ Db: database(), Jobs: queue() }));
  await deploy(
    template({ Goes: nestedStack(url), Stays: { ...nestedStack(url), DeletionPolicy: 'Retain' } }),
  );

  const { fates } = await query('deletion', { stack: 'app' });

  expect(Object.fromEntries(fates.map(({ logicalId, disposal }) => [logicalId, disposal]))).toEqual({
    Goes: 'Delete',
    'Goes/Db': 'Snapshot',
    'Goes/Jobs': 'Delete',
    Stays: 'Retain',
  });
});

test('a stack names the change set that waits, a held commit before a newer one, and none that is obsolete', async () => {
  const { deploy, changeSet, query } = world();
  const delayed = (DelaySeconds) => template({ Jobs: queue({ DelaySeconds }) });
  const waiting = async () => (await query('stacks', {})).rows[0].waiting;
  const Description = describeCommit('4f0c2a9b', ['Jobs will be replaced.']);
  await deploy(delayed(1));
  expect(await waiting()).toBeUndefined();

  const plain = await changeSet(delayed(2), { ChangeSetName: 'by-hand', Description });
  expect(await waiting()).toEqual({ changeSetId: plain.ChangeSetId });

  const held = await changeSet(delayed(3), { ChangeSetName: 'sync-4f0c2a9b-1', Description });
  await changeSet(delayed(4), { ChangeSetName: 'newer' });
  expect(await waiting()).toEqual({
    changeSetId: held.ChangeSetId,
    held: { commit: '4f0c2a9b', objections: 'Jobs will be replaced.' },
  });

  await deploy(delayed(5));
  expect(await waiting()).toBeUndefined();
});

test('checks for drift that agree are one spell', async () => {
  const { deploy, api, hand, physicalIds, query } = world();
  await deploy(template({ Jobs: queue({ DelaySeconds: 1 }) }));
  for (const DelaySeconds of [1, 1, 2, 3, 4, 1]) {
    await hand.set('AWS::SQS::Queue', (await physicalIds()).Jobs, { DelaySeconds });
    await api.DetectStackDrift({ StackName: 'app' });
  }

  const { spells } = await query('driftHistory', { stack: 'app' });

  expect(spells.map(({ status, checks }) => `${status} ${checks}`)).toEqual([
    'IN_SYNC 1',
    'DRIFTED 3',
    'IN_SYNC 2',
  ]);
});
