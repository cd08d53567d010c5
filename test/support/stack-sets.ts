import { expect } from 'vitest';
import { bodyOf, CALLER, parametersOf, simulate } from './simulate.ts';
import { parameter, ref, template } from './templates.ts';

export const [FIRST, SECOND] = ['eu-west-1', 'us-west-2'];
export const accounts = (count) => Array.from({ length: count }, (_, at) => String(100_000_000_001 + at));
export const [A, B, C] = accounts(3);

export const member = (others = {}) =>
  template(
    { Setting: parameter(ref('Text'), '/setting'), ...others },
    { Parameters: { Text: { Type: 'String', Default: 'hello' } } },
  );

export const overriding = (values) => ({ ParameterOverrides: parametersOf(values) });

const byPlace = (summaries, pick) =>
  Object.fromEntries(summaries.map((each) => [`${each.Account} ${each.Region}`, pick(each)]));

/** A simulation, with shorthand for a set that is called `base` unless a request says otherwise. */
export function withSet(options = {}, world = simulate(options)) {
  const call = (operation, input = {}, caller = CALLER) =>
    world.api[operation]({ StackSetName: 'base', ...input }, caller);
  const operation = async (OperationId) =>
    (await call('DescribeStackSetOperation', { OperationId })).StackSetOperation;
  return {
    world,
    call,
    operation,
    create: (input = {}) => call('CreateStackSet', { TemplateBody: bodyOf(member()), ...input }),

    /** Starts an operation, lets it end, and describes it. */
    async run(name, input = {}) {
      const { OperationId } = await call(name, input);
      await world.settle();
      return operation(OperationId);
    },

    instances: async (pick = ({ Status }) => Status, input = {}) =>
      byPlace((await call('ListStackInstances', input)).Summaries, pick),

    results: async ({ OperationId }, pick = ({ Status }) => Status) =>
      byPlace((await call('ListStackSetOperationResults', { OperationId })).Summaries, pick),

    /** The value of `/setting` in each place where the cloud has it. */
    async settings() {
      const found = (await world.cloud.inventory()).filter(({ physicalId }) => physicalId === '/setting');
      return Object.fromEntries(
        found.map(({ place, properties }) => [`${place.account} ${place.region}`, properties.Value]),
      );
    },

    async putSetting(account, region, Value) {
      const ssm = await world.cloud.service('ssm');
      await ssm.PutParameter(
        { Name: '/setting', Type: 'String', Value, Overwrite: true },
        { ...CALLER, account, region },
      );
    },

    /** Calls an operation on an instance's stack, as the owner of its account. */
    async asOwner(account, region, name, input = {}) {
      const { StackInstance } = await call('DescribeStackInstance', {
        StackInstanceAccount: account,
        StackInstanceRegion: region,
      });
      const answer = await world.api[name](
        { StackName: StackInstance.StackId, ...input },
        { ...CALLER, account, region },
      );
      await world.settle();
      return answer;
    },
  };
}

export const group = (Accounts, others = {}) => ({
  DeploymentTargets: { Accounts },
  Regions: [FIRST],
  ...others,
});

/** A template whose one resource is the set `base`. */
export function holding(StackInstancesGroup, others = {}) {
  const basics = { StackSetName: 'base', PermissionModel: 'SELF_MANAGED', TemplateBody: bodyOf(member()) };
  return template({
    Set: { Type: 'AWS::CloudFormation::StackSet', Properties: { ...basics, StackInstancesGroup, ...others } },
  });
}

/** Each resource in the cloud is held by exactly one stack, and each of the set's live stacks by exactly one instance. */
export async function expectOneOwnerEach(store, inventory) {
  const stacks = (await store.find('stacks', {})).filter(
    ({ name, status }) => name.startsWith('StackSet-') && status !== 'DELETE_COMPLETE',
  );
  const held: string[] = [];
  for (const { id, place } of stacks) {
    expect(await store.find('stackInstances', { stackId: id })).toMatchObject([{ place }]);
    const current = (await store.find('instances', { stackId: id })).filter(({ role }) => role === 'current');
    held.push(...current.map(({ identity }) => `${place.account} ${place.region} ${identity.physicalId}`));
  }
  const live = inventory.map(({ place, physicalId }) => `${place.account} ${place.region} ${physicalId}`);
  expect(live.toSorted()).toEqual(held.toSorted());
}
