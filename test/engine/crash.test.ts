import { describe, expect, test } from 'vitest';
import { mortal } from '../support/mortal.ts';
import { getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';
import { expectNothingLostOrLeaked, survey } from './property/checks.ts';

/** All that a user can see, with each drawn name or id replaced by its resource's place in the tree. */
async function outcomeOf(world) {
  const found = await survey(world);
  expectNothingLostOrLeaked(found);
  const [labels, stacks] = [new Map(), []];
  for (const { id, name, status, outputs } of found.stacks) {
    const path = found.pathOf({ stackId: id, logicalId: '' });
    const history = (await world.history(id)).map((line) => line.replace(name, 'itself'));
    const instances = await world.store.find('instances', { stackId: id });
    for (const each of instances.filter(({ identity }) => identity))
      labels.set(each.identity.physicalId, `<${each.role} ${found.pathOf(each)}>`);
    labels.set(id, `<${path}>`).set(name === 'app' ? id : name, `<${path}>`);
    // Resources that do not depend on each other may end in any order, but each tells the same story.
    stacks.push({ path, status, outputs, history: history.toSorted(byResource) });
  }
  const labelled = (value) =>
    [...labels]
      .toSorted(([left], [right]) => right.length - left.length)
      .reduce((text, [id, label]) => text.replaceAll(id, label), JSON.stringify(value))
      .replace(/\b(acl|sg|vpc-cidr-assoc)-[0-9a-f]{17}/g, '$1');
  const linesOf = (values) => values.map(labelled).toSorted();
  return {
    stacks: linesOf(stacks).map((line) => JSON.parse(line)),
    cloud: linesOf(Object.entries(found.cloud)),
    snapshots: (await world.cloud.snapshots()).length,
  };
}

function byResource(left, right) {
  return left.split(' ')[0].localeCompare(right.split(' ')[0]);
}

const DISK = {
  Type: 'AWS::EC2::Volume',
  Properties: { AvailabilityZone: 'us-east-1a', Size: 1 },
  DeletionPolicy: 'Snapshot',
};

/** Some have names of their own, some generated names, and some only an id that the cloud draws. */
function shop({ replaced = false, edited = false } = {}) {
  const disk = edited ? 'NewDisk' : 'OldDisk';
  return template(
    {
      Network: { Type: 'AWS::EC2::VPC', Properties: { CidrBlock: replaced ? '10.1.0.0/16' : '10.0.0.0/16' } },
      Orders: queue({ QueueName: replaced ? 'orders-v2' : 'orders' }, { UpdateReplacePolicy: 'Retain' }),
      Spare: queue({ DelaySeconds: edited ? 2 : 1 }),
      [disk]: DISK,
      Address: parameter(getAtt('Orders.Arn')),
      [edited ? 'Added' : 'Removed']: parameter(ref('Spare')),
      Last: parameter({ 'Fn::Sub': `${edited} \${Network} \${${disk}} \${Address} \${Spare}` }),
    },
    { Outputs: { Orders: { Value: getAtt('Orders.Arn') } } },
  );
}

async function tree(world, changes) {
  const version = changes ? 2 : 1;
  const leaf = await world.upload(`leaf-${version}.json`, shop(changes));
  const middle = template(
    { Leaf: nestedStack(leaf) },
    { Outputs: { Orders: { Value: getAtt('Leaf.Outputs.Orders') } } },
  );
  return template({
    Middle: nestedStack(await world.upload(`middle-${version}.json`, middle)),
    Reader: parameter(getAtt('Middle.Outputs.Orders')),
  });
}

const BOTH = { replaced: true, edited: true };
const nothing = async () => undefined;
const deployShop = (changes?) => (world) => world.deploy(shop(changes));
const deployTree = (changes?) => async (world) => world.deploy(await tree(world, changes));
const destroy = (world) => world.destroy();
const failing = (call, logicalId, action) => (world) => {
  world.failNext(call, logicalId);
  return action(world);
};

const STORIES = [
  ['a create', nothing, deployShop(), 'CREATE_COMPLETE'],
  ['a failed create', nothing, failing('create', 'Last', deployShop()), 'ROLLBACK_COMPLETE'],
  ['an update', deployShop(), deployShop({ edited: true }), 'UPDATE_COMPLETE'],
  ['a replacement', deployShop(), deployShop({ replaced: true }), 'UPDATE_COMPLETE'],
  ['a rollback', deployShop(), failing('update', 'Last', deployShop(BOTH)), 'UPDATE_ROLLBACK_COMPLETE'],
  ['a delete', deployShop(), destroy, 'DELETE_COMPLETE'],
  ['a nested create', nothing, deployTree(), 'CREATE_COMPLETE'],
  ['a nested update', deployTree(), deployTree(BOTH), 'UPDATE_COMPLETE'],
  [
    'a nested rollback',
    deployTree(),
    failing('update', 'Reader', deployTree(BOTH)),
    'UPDATE_ROLLBACK_COMPLETE',
  ],
  ['a nested delete', deployTree(), destroy, 'DELETE_COMPLETE'],
];

describe.each([0, 100])('at pace %i', (pace) => {
  test.each(STORIES)('%s ends the same wherever it is cut', async (_, prepare, action, status) => {
    const play = async (cutAt) => {
      const { world, fate, act } = mortal(pace);
      await prepare(world);
      await act(action, cutAt);
      const outcome = await outcomeOf(world);
      await world.close();
      return { outcome, points: fate.points };
    };
    const uncut = await play(Infinity);
    expect(uncut.outcome.stacks.find(({ path }) => path === '').status).toBe(status);
    expect(uncut.points.length).toBeGreaterThan(10);

    for (const [at, point] of uncut.points.entries()) {
      const cut = await play(at + 1);
      expect(cut.points[at]).toBe(point);
      expect(cut.outcome, `cut at point ${at + 1}, ${point}`).toEqual(uncut.outcome);
    }
  });
});
