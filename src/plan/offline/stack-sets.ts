import { STACK_SET_TYPE } from '../../model/stack-set.ts';
import { own } from '../../template/json.ts';
import { isList, isObject, sameValue, type Value } from '../../template/value.ts';
import { fingerprint } from './gaps.ts';
import { locationOf } from './locations.ts';
import type { PlanUnknown } from './plan.ts';
import type { ResourceState } from './resource-state.ts';
import type { Planning, StackState } from './state.ts';

/** What the set hands to each of its stacks. */
const DEPLOYED = ['TemplateBody', 'TemplateURL', 'Parameters', 'Tags'];

/** An edit of anything else updates the set, and with it each of its stacks. */
const BESIDE_THE_SET = ['StackInstancesGroup', 'OperationPreferences', 'CallAs'];

/** What a template reads anew at each update: stored values, other templates, modules and macros. */
const READ_ANEW =
  /resolve:ssm:|AWS::SSM::Parameter::Value|GetStackOutput|AWS::CloudFormation::Stack|::MODULE|Transform/;

function member(value: Value | undefined, key: string): Value | undefined {
  return isObject(value) ? own(value, key) : undefined;
}

function keepsAll(before: Value | undefined, after: Value | undefined, keeps = sameValue): boolean {
  if (before === undefined || sameValue(before, after)) return true;
  return isList(before) && isList(after) && before.every((old) => after.some((each) => keeps(old, each)));
}

/** Whether one group of instances is sure to hold all that another did, with the same overrides. */
function covers(before: Value | undefined, after: Value | undefined): boolean {
  if (!isObject(before) || !isObject(after)) return sameValue(before, after);
  const [was, is] = [before.DeploymentTargets, after.DeploymentTargets];
  const isSame = (key: string): boolean => sameValue(member(was, key), member(is, key));
  const grows = (key: string): boolean => keepsAll(member(was, key), member(is, key));
  const keepsTargets =
    isObject(was) &&
    isObject(is) &&
    isSame('AccountFilterType') &&
    isSame('AccountsUrl') &&
    grows('OrganizationalUnitIds') &&
    // A filter may make a longer list of accounts a smaller set of them.
    (was.AccountFilterType === undefined ? grows('Accounts') : isSame('Accounts'));
  return (
    (keepsTargets || sameValue(was, is)) &&
    keepsAll(before.Regions, after.Regions) &&
    sameValue(before.ParameterOverrides, after.ParameterOverrides)
  );
}

/** Whether its stacks may change at an update although the set hands them what it did before. */
function readsAnew({ properties: { TemplateBody: body } }: ResourceState): boolean {
  return body === undefined || READ_ANEW.test(fingerprint(body));
}

/** A stack's tags reach all that is in it, through any nested stacks. */
function isRetagged(planning: Planning, { parent }: StackState): boolean {
  if (!parent) return planning.inputs.isRetagged ?? false;
  const keepsTags = sameValue(parent.previous?.properties.Tags, parent.properties.Tags);
  return !keepsTags || isRetagged(planning, parent.stack);
}

/** An edit of a stack set deletes or updates stacks that the plan does not look into. Only adding instances is safe. */
export function stackSetEditsIn(planning: Planning, resource: ResourceState): PlanUnknown[] {
  const { definition, previous, id } = resource;
  if (definition.type !== STACK_SET_TYPE || !previous) return [];
  const { properties } = resource;
  const unknown = (property: string, message: string): PlanUnknown[] => [
    { logicalId: id, risk: 'destructive', message, location: locationOf(resource, 'Properties', property) },
  ];
  const before = previous.properties;
  if (!keepsAll(before.StackInstancesGroup, properties.StackInstancesGroup, covers)) {
    const message = `${id} may delete the stacks of some of its instances, or change their parameters, so data in them may be lost.`;
    return unknown('StackInstancesGroup', message);
  }
  if (readsAnew(resource) && isRetagged(planning, resource.stack)) {
    const message = `The stack's new tags make ${id} update each of its stacks. What they are made from is read again, so data in them may be lost.`;
    return unknown('Tags', message);
  }
  const reaching = readsAnew(resource)
    ? Object.keys({ ...before, ...properties }).filter((name) => !BESIDE_THE_SET.includes(name))
    : DEPLOYED;
  const edited = reaching.find((name) => !sameValue(before[name], properties[name]));
  if (edited === undefined) return [];
  return unknown(
    edited,
    `${id} will update each of its stacks, so data in them may be lost. Plan the set's own template to see.`,
  );
}
