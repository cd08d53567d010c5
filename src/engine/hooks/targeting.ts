import { PLAN_HOOK, type ActiveHook, type HookTarget } from '../../model/hook.ts';
import type { Stack } from '../../model/stack.ts';
import { matchesWildcards } from '../../plan/stack-policy.ts';
import { isJsonList, memberAt, type Json } from '../../template/json.ts';

/** The stack that a target belongs to. A Cloud Control request has none. */
export type Home = Pick<Stack, 'name' | 'rootId'> & { readonly settings: { readonly roleArn?: string } };

export function textsAt(node: Json | undefined, ...keys: string[]): string[] | undefined {
  const list = memberAt(node, ...keys);
  return isJsonList(list) ? list.filter((item) => typeof item === 'string') : undefined;
}

function matchesAny(patterns: readonly string[] | undefined, text: string | undefined): boolean {
  return text !== undefined && (patterns ?? []).some((pattern) => matchesWildcards(pattern, text));
}

function passes(filter: Json, text: string | undefined): boolean {
  const included = textsAt(filter, 'Include');
  return (!included || matchesAny(included, text)) && !matchesAny(textsAt(filter, 'Exclude'), text);
}

/** A nested stack's name is made up, so naming its root takes it in too. Nesting is then no way round a hook. */
function passesByName(hook: ActiveHook, filter: Json, { name, rootId }: Home): boolean {
  const rootName = rootId?.split('/')[1] ?? name;
  const excluded = textsAt(filter, 'Exclude');
  if (hook.originalName !== PLAN_HOOK)
    return !matchesAny(excluded, name) && (passes(filter, rootName) || passes(filter, name));
  // A plan takes in the whole tree, so only a root can be excluded, and then with all that is in it.
  return passes(filter, rootName) || (!matchesAny(excluded, rootName) && passes(filter, name));
}

function passesStackFilters(hook: ActiveHook, home: Home): boolean {
  const filters = memberAt(hook.settings, 'StackFilters');
  const [names, roles] = [memberAt(filters, 'StackNames'), memberAt(filters, 'StackRoles')];
  const answers = [
    ...(names ? [passesByName(hook, names, home)] : []),
    ...(roles ? [passes(roles, home.settings.roleArn)] : []),
  ];
  const needsOne = memberAt(filters, 'FilteringCriteria') === 'ANY' && answers.length > 0;
  return needsOne ? answers.includes(true) : !answers.includes(false);
}

function passesTargetFilters({ settings }: ActiveHook, { type, name, action }: HookTarget): boolean {
  // Names are those of resource types, so they say nothing about a stack or a change set.
  const isResource = type === 'RESOURCE' || type === 'CLOUD_CONTROL';
  const fits = (names: readonly string[] | undefined, actions: readonly string[] | undefined): boolean =>
    (!names || !isResource || matchesAny(names, name)) &&
    (!actions || actions.some((each) => each.toUpperCase() === action));
  const filters = memberAt(settings, 'TargetFilters');
  const targets = memberAt(filters, 'Targets');
  if (!isJsonList(targets)) return fits(textsAt(filters, 'TargetNames'), textsAt(filters, 'Actions'));
  const alone = (text: Json | undefined): string[] | undefined =>
    typeof text === 'string' ? [text] : undefined;
  return targets.some((each) => fits(alone(memberAt(each, 'TargetName')), alone(memberAt(each, 'Action'))));
}

function takes(hook: ActiveHook, target: HookTarget): boolean {
  const { settings, handles, originalName } = hook;
  const { type, action, name } = target;
  const operations = textsAt(settings, 'TargetOperations');
  if (originalName === PLAN_HOOK) {
    // Whatever else it is set to, it judges every update as it starts: a change set can be left out.
    if (type === 'STACK') return action === 'UPDATE';
    return type === 'CHANGE_SET' && target.previousRevisionId !== undefined && !!operations?.includes(type);
  }
  if (handles) {
    const isResource = type === 'RESOURCE' || type === 'CLOUD_CONTROL';
    if (!(isResource ? matchesAny(handles[action], name) : handles[action].includes(name))) return false;
  }
  const usual = handles ? ['RESOURCE', 'STACK', 'CHANGE_SET'] : ['RESOURCE'];
  return (operations ?? usual).includes(type) && passesTargetFilters(hook, target);
}

export function hooksFor(hooks: readonly ActiveHook[], target: HookTarget, home?: Home): ActiveHook[] {
  return hooks.filter((hook) => takes(hook, target) && (!home || passesStackFilters(hook, home)));
}
