import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planOf } from '../../src/cli/plan/library.ts';
import { survey } from '../engine/property/checks.ts';
import { denying, render, scenarios } from '../engine/property/scenario.ts';
import { propertyRuns } from '../support/seeded.ts';
import { bodyOf, simulate } from '../support/simulate.ts';
import { template } from '../support/templates.ts';

const { seed, numRuns } = propertyRuns(200);

const PRODUCER = template(
  { Anchor: { Type: 'AWS::CloudFormation::WaitConditionHandle' } },
  { Outputs: { Shared: { Value: 'shared-value', Export: { Name: 'shared' } } } },
);

/** Renders one version, and gives it both as a body and as the plan's side. The plan sees nothing of the cloud. */
async function sideOf(world, root, version) {
  const uploads = new Map();
  const upload = async (key, content) => {
    const url = await world.upload(key, content);
    uploads.set(url, content);
    return url;
  };
  const sourceOf = (name, content) => ({
    name,
    text: bodyOf(content),
    child: async ({ url }) => sourceOf(url, uploads.get(url)),
  });
  const body = await render({ upload }, root, version);
  return { body, side: { source: sourceOf('root', body), parameters: new Map() } };
}

/** What became of each resource, by its path through the tree. */
function outcomeOf(before, after) {
  const outcome = new Map();
  for (const path of new Set([...before.current.keys(), ...after.current.keys()])) {
    const [old, next] = [before.current.get(path), after.current.get(path)];
    const declared = ({ declared: { properties, attributes } }) => JSON.stringify([properties, attributes]);
    if (!old || !next) outcome.set(path, old ? 'remove' : 'add');
    else if (old.id !== next.id) outcome.set(path, 'replace');
    else if (declared(old) !== declared(next)) outcome.set(path, 'modify');
  }
  return outcome;
}

function fateOf(old, after) {
  if (old.identity.physicalId in after.cloud) return 'retained';
  return after.snapshots.includes(old.id) ? 'snapshot' : 'lost';
}

async function surveyWithSnapshots(world, before) {
  const instances = await Promise.all(
    before.stacks.map(({ id }) => world.store.find('instances', { stackId: id })),
  );
  const snapshots = instances.flat().filter(({ release }) => release?.cause === 'snapshot');
  return { ...(await survey(world)), snapshots: snapshots.map(({ id }) => id) };
}

function expectAgreement(plan, before, after, seen) {
  const outcome = outcomeOf(before, after);
  const listed = plan.changes.filter(({ type }) => !type.startsWith('AWS::CloudFormation::'));
  for (const { logicalId, action, certain, data } of listed) {
    seen.add(`${action} ${data}`);
    if (certain) expect(outcome.get(logicalId), logicalId).toBe(action);
    if (certain && data !== 'unaffected')
      expect(fateOf(before.current.get(logicalId), after), logicalId).toBe(data);
  }
  for (const [path, action] of outcome) {
    const change = listed.find(({ logicalId }) => logicalId === path);
    const allowed =
      change?.action === 'replace' && !change.certain ? ['replace', 'modify'] : [change?.action];
    expect(allowed, path).toContain(action);
  }
}

async function play(world, { root, policy }, seen) {
  await world.deploy(PRODUCER, { StackName: 'producer' });
  const [old, next] = [await sideOf(world, root, 0), await sideOf(world, root, 1)];
  const stackPolicy = policy && denying(policy);
  await world.deploy(old.body, { StackPolicyBody: stackPolicy });
  const before = await survey(world);

  const plan = await planOf({ before: old.side, after: next.side, stackPolicy, region: 'us-east-1' });
  const status = await world.deploy(next.body).then(
    ({ StackStatus }) => StackStatus,
    ({ message }) => message,
  );

  seen.add(plan.verdict);
  if (plan.verdict === 'no-changes') return expect(status).toBe('No updates are to be performed.');
  if (plan.verdict === 'will-fail') return expect(status).toMatch(/ROLLBACK/);
  if (plan.failures.length > 0 && status !== 'UPDATE_COMPLETE') return undefined;
  expect(status).toBe('UPDATE_COMPLETE');
  return expectAgreement(plan, before, await surveyWithSnapshots(world, before), seen);
}

test(
  'what a plan calls certain happens, and nothing happens that it did not list',
  { timeout: Infinity },
  async () => {
    const seen = new Set();
    const property = fc.asyncProperty(scenarios, async (scenario) => {
      const world = simulate({ seed: scenario.seed });
      await play(world, scenario, seen).finally(() => world.close());
    });

    await fc.assert(property, { seed, numRuns, includeErrorInReport: true });

    expect([...seen]).toEqual(
      expect.arrayContaining([
        'will-fail',
        'add unaffected',
        'modify unaffected',
        'replace unaffected',
        'remove lost',
        'remove retained',
        'remove snapshot',
      ]),
    );
  },
);
