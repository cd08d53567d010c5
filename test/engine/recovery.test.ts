import { expect, test } from 'vitest';
import { simulate } from '../support/simulate.ts';
import { gate, parameter, queue, ref, template } from '../support/templates.ts';

const MINUTE = 60_000;
const chain = (value) =>
  template({
    First: parameter(value, '/first'),
    Second: parameter(value, '/second', { DependsOn: 'First' }),
  });

test('a rollback that fails can be continued, skipping what stopped it', async () => {
  const { deploy, failNext, api, settle, describe, inventory } = simulate();
  await deploy(chain('old'));
  failNext('update', 'Second', 2);
  expect((await deploy(chain('new'))).StackStatus).toBe('UPDATE_ROLLBACK_FAILED');

  await expect(api.ContinueUpdateRollback({ StackName: 'app', ResourcesToSkip: ['First'] })).rejects.toThrow(
    '[Second]',
  );
  await api.ContinueUpdateRollback({ StackName: 'app', ResourcesToSkip: ['Second'] });
  await settle();

  expect((await describe()).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect((await inventory())['/first'].Value).toBe('old');
});

test('a forced rollback skips whatever stopped it', async () => {
  const { deploy, failNext, api, settle, describe, inventory } = simulate();
  await deploy(chain('old'));
  failNext('update', 'Second', 3);
  await deploy(chain('new'));
  const forced = { StackName: 'app', ForceRollback: true };

  await expect(api.ContinueUpdateRollback({ ...forced, ResourcesToSkip: ['Second'] })).rejects.toThrow(
    'both',
  );
  await api.ContinueUpdateRollback(forced);
  await settle();

  expect((await describe()).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect((await inventory())['/first'].Value).toBe('old');
});

test('with rollback off, independent paths go on, and a replacement is refused', async () => {
  const { deploy, events, inventory } = simulate();
  const version = (name) => template({ Queue: queue({ QueueName: name }), Note: parameter(name, '/note') });
  await deploy(version('old'));

  const stack = await deploy(version('new'), { DisableRollback: true });

  expect(stack.StackStatus).toBe('UPDATE_FAILED');
  expect(JSON.stringify(await events())).toContain('Replacement type updates not supported');
  expect((await inventory())['/note'].Value).toBe('new');
  await expect(deploy(version('old'))).rejects.toThrow('use the rollback-stack API');
});

test('RollbackStack deletes a stack that never had a stable state', async () => {
  const { deploy, failNext, api, settle, describe, inventory } = simulate();
  failNext('create', 'Second');
  const { StackId } = await deploy(chain('x'), { DisableRollback: true });

  await api.RollbackStack({ StackName: 'app' });
  await settle();

  expect((await describe(StackId)).StackStatus).toBe('DELETE_COMPLETE');
  expect(await inventory()).toEqual({});
});

test("a create's timeout survives a restart", async () => {
  const { deploy, restart, advance, describe, inventory, settle } = simulate();
  await deploy(template({ Note: parameter('x'), Gate: gate({ Timeout: 'PT1H' }) }), { TimeoutInMinutes: 5 });

  await restart();
  await settle();
  await advance(5 * MINUTE);

  expect((await describe()).StackStatus).toBe('ROLLBACK_COMPLETE');
  expect(await inventory()).toEqual({});
});

test('a delete overtakes a create, and leaves nothing of the calls that were under way', async () => {
  const { api, rest, destroy, inventory } = simulate({ pace: 100 });
  await api.CreateStack({ StackName: 'app', TemplateBody: JSON.stringify(chain('x')) });
  await rest();

  expect((await destroy()).StackStatus).toBe('DELETE_COMPLETE');
  expect(await inventory()).toEqual({});
});

test('a failed delete keeps what the stuck resource depends on, until it is retained', async () => {
  const { deploy, destroy, failNext, inventory } = simulate();
  await deploy(chain('x'));
  failNext('delete', 'Second');

  expect((await destroy()).StackStatus).toBe('DELETE_FAILED');
  expect(Object.keys(await inventory())).toEqual(['/first', '/second']);

  expect((await destroy({ RetainResources: ['Second'] })).StackStatus).toBe('DELETE_COMPLETE');
  expect(Object.keys(await inventory())).toEqual(['/second']);
});

test('a cleanup tries a delete three times, then lets the resource go and says so', async () => {
  const { deploy, failNext, history, physicalIds } = simulate();
  await deploy(chain('x'));
  failNext('delete', 'Second', 3);

  const stack = await deploy(template({ First: parameter('x', '/first') }));

  expect(stack).toMatchObject({
    StackStatus: 'UPDATE_COMPLETE',
    StackStatusReason: 'Update successful. One or more resources could not be deleted.',
  });
  expect((await history()).filter((event) => event === 'Second DELETE_FAILED')).toHaveLength(3);
  expect(Object.keys(await physicalIds())).toEqual(['First']);
});

async function monitored(world) {
  await world.call('cloudwatch', 'PutMetricAlarm', {
    AlarmName: 'errors',
    Namespace: 'App',
    MetricName: 'Errors',
    Statistic: 'Sum',
    Period: 60,
    EvaluationPeriods: 1,
    Threshold: 1,
    ComparisonOperator: 'GreaterThanThreshold',
  });
  const Arn = 'arn:aws:cloudwatch:us-east-1:123456789012:alarm:errors';
  const RollbackConfiguration = {
    RollbackTriggers: [{ Arn, Type: 'AWS::CloudWatch::Alarm' }],
    MonitoringTimeInMinutes: 2,
  };
  await world.deploy(template({ Queue: queue({ QueueName: 'old' }), Note: parameter(ref('Queue')) }));
  const before = await world.inventory();
  await world.deploy(template({ Queue: queue({ QueueName: 'new' }), Note: parameter(ref('Queue')) }), {
    RollbackConfiguration,
  });
  return before;
}

test('an alarm within the monitoring time undoes a replacement, whose old half was still there', async () => {
  const world = simulate();
  const { errors: _alarm, ...before } = await monitored(world);
  await world.advance(MINUTE);

  await world.call('cloudwatch', 'SetAlarmState', {
    AlarmName: 'errors',
    StateValue: 'ALARM',
    StateReason: 'test',
  });
  await world.advance(1000);

  expect((await world.describe()).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(await world.inventory()).toEqual({ ...before, errors: expect.anything() });
});

test('a restart does not begin the monitoring time again', async () => {
  const world = simulate();
  await monitored(world);
  await world.advance(MINUTE);

  await world.restart();
  await world.settle();
  await world.advance(MINUTE);

  expect((await world.describe()).StackStatus).toBe('UPDATE_COMPLETE');
});

test('a bug of ours stops the operation and says so, and a restart resumes it', async () => {
  const faults = [];
  const world = simulate({ parts: { onFault: (_stackId, error) => faults.push(error) } });
  await world.deploy(chain('old'));
  world.failWhen(({ logicalId }) => {
    if (logicalId === 'Second') throw new TypeError('a bug');
  });

  await world.deploy(chain('new'));
  await world.restart();
  const stopped = await world.describe();
  await world.settle();

  expect(faults).toEqual([new TypeError('a bug')]);
  expect(stopped).toMatchObject({
    StackStatus: 'UPDATE_IN_PROGRESS',
    StackStatusReason: expect.stringContaining('internal error'),
  });
  expect((await world.describe()).StackStatus).toBe('UPDATE_COMPLETE');
});
