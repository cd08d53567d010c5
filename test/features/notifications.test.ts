import { expect, test, vi } from 'vitest';
import { simulate } from '../support/simulate.ts';
import { parameter, ref, template } from '../support/templates.ts';

const [GOOD, BAD] = ['good', 'bad'].map((name) => `arn:aws:sns:us-east-1:123456789012:${name}`);
const app = (Value = 'one') => template({ First: parameter(Value), Second: parameter(ref('First')) });
const eventIdIn = (message) => /^EventId='(.*)'$/m.exec(message)[1];

/** The simulated cloud, posing as an outside one whose topics answer as `refuses` says. */
function withTopics(refuses = () => false) {
  const [published, incidents] = [{ [GOOD]: [], [BAD]: [] }, []];
  const [onDisk, early] = [new Set(), []];
  const publish = async (_place, topic, _subject, message) => {
    if (!onDisk.has(eventIdIn(message))) early.push(message);
    if (refuses(topic)) return { error: 'No such topic.', cause: 'not-started' };
    published[topic].push(message);
    return undefined;
  };
  const intercept = ({ store, cloud, ...parts }) => {
    const synced = async () => {
      const notices = await store.find('notices', {});
      await store.synced();
      for (const { message } of notices) onDisk.add(eventIdIn(message));
    };
    return {
      ...parts,
      store: new Proxy(store, { get: (_, name) => (name === 'synced' ? synced : store[name].bind(store)) }),
      cloud: { ...cloud, embedded: false },
      functions: { publish },
      report: (_incident, message) => incidents.push(message),
    };
  };
  const world = simulate({ intercept });
  const left = async () => (await world.store.count('notices', {})) + (await world.store.count('jobs', {}));
  const eventIds = async (stackId?) => (await world.events(stackId)).map(({ EventId }) => EventId);
  return { world, published, incidents, early, left, eventIds };
}

test("every event of a stack's life is published once, in order, after it is on disk", async () => {
  const { world, published, early, left, eventIds } = withTopics();
  const { StackId } = await world.deploy(app(), { NotificationARNs: [GOOD], ClientRequestToken: 'first' });
  world.failNext('update', 'First');
  await world.deploy(app('two'));
  await world.destroy();

  expect(published[GOOD].map(eventIdIn)).toEqual(await eventIds(StackId));
  expect(published[GOOD][0].split('\n')).toEqual([
    `StackId='${StackId}'`,
    "Timestamp='2026-01-01T00:00:00.000Z'",
    `EventId='${(await eventIds(StackId))[0]}'`,
    "LogicalResourceId='app'",
    "Namespace='123456789012'",
    `PhysicalResourceId='${StackId}'`,
    "PrincipalId='123456789012'",
    "ResourceProperties='null'",
    "ResourceStatus='CREATE_IN_PROGRESS'",
    "ResourceStatusReason='User Initiated'",
    "ResourceType='AWS::CloudFormation::Stack'",
    "StackName='app'",
    "ClientRequestToken='first'",
    '',
  ]);
  expect([early, await left()]).toEqual([[], 0]);
});

test('what was not published before a restart is published after it', async () => {
  let isDown = true;
  const { world, published, left, eventIds } = withTopics(() => isDown);
  await world.deploy(app(), { NotificationARNs: [GOOD] });
  isDown = false;
  await world.restart();
  await world.advance(1000);
  expect([published[GOOD].map(eventIdIn), await left()]).toEqual([await eventIds(), 0]);
});

test('a stop does not wait for a topic, and the event is published again after it', async () => {
  let hangs = true;
  const attempts = [];
  const publish = (_place, _topic, _subject, message) => {
    attempts.push(eventIdIn(message));
    return hangs ? new Promise(() => undefined) : Promise.resolve(undefined);
  };
  const world = simulate({
    intercept: (parts) => ({ ...parts, cloud: { ...parts.cloud, embedded: false }, functions: { publish } }),
  });
  await world.api.CreateStack({
    StackName: 'app',
    TemplateBody: JSON.stringify(app()),
    NotificationARNs: [GOOD],
  });
  await vi.waitFor(() => expect(attempts).toHaveLength(1), { timeout: 20_000 });
  hangs = false;
  await world.restart();
  await world.settle();
  const ids = (await world.events()).map(({ EventId }) => EventId);
  expect(attempts).toEqual([ids[0], ...ids]);
});

test('a failing topic holds up neither the stack nor another topic, and is given up on', async () => {
  const { world, published, incidents, left, eventIds } = withTopics((topic) => topic === BAD);
  expect((await world.deploy(app(), { NotificationARNs: [BAD, GOOD] })).StackStatus).toBe('CREATE_COMPLETE');
  expect(published[GOOD].map(eventIdIn)).toEqual(await eventIds());

  await world.advance(3_600_000);
  expect(incidents).toHaveLength(6);
  expect(incidents.at(-1)).toContain(`${published[GOOD].length} are dropped. No such topic.`);
  expect(await left()).toBe(0);
});

test('a stack without topics writes nothing more', async () => {
  const { world } = withTopics();
  const [tables, commit] = [new Set(), world.store.commit];
  world.store.commit = (writes) => {
    for (const { table } of writes) tables.add(table);
    return commit(writes);
  };
  await world.deploy(app());
  expect([tables.has('events'), tables.has('notices'), tables.has('jobs')]).toEqual([true, false, false]);
});
