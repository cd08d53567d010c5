import { isJsonList, isJsonObject, own, type Json, type Path } from '../../../../src/template/json.ts';

export function valueAt(node: Json | undefined, [step, ...rest]: Path): Json | undefined {
  if (step === undefined) return node;
  if (typeof step === 'number') return isJsonList(node) ? valueAt(node[step], rest) : undefined;
  return isJsonObject(node) ? valueAt(own(node, step), rest) : undefined;
}

/** A copy with the value at a path, and whatever mappings and lists lead to it. `undefined` removes it. */
export function withValue(
  node: Json | undefined,
  [step, ...rest]: Path,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  const member = withValue(valueAt(node, [step]), rest, value);
  if (typeof step === 'number') {
    return (isJsonList(node) ? node : []).toSpliced(step, 1, ...(member === undefined ? [] : [member]));
  }
  const members = new Map(Object.entries(isJsonObject(node) ? node : {}));
  if (member === undefined) members.delete(step);
  else members.set(step, member);
  return Object.fromEntries(members);
}

/** Unlike CloudFormation's own equality, this tells `5` from `"5"`. */
export function isSameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (isJsonList(left)) {
    return (
      isJsonList(right) &&
      left.length === right.length &&
      left.every((item, at) => isSameJson(item, right[at]))
    );
  }
  if (!isJsonObject(left) || !isJsonObject(right)) return left === right;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length && keys.every((key) => isSameJson(left[key], own(right, key)))
  );
}

export function isFunctionName(key: string | number): boolean {
  return key === 'Ref' || String(key).startsWith('Fn::');
}

/** A loop stands for members of its mapping, so others may stand beside it. */
export function isLoop(key: string): boolean {
  return key.startsWith('Fn::ForEach::');
}

export function isCall(value: Json | undefined): boolean {
  const [key, another] = isJsonObject(value) ? Object.keys(value) : [];
  return key !== undefined && another === undefined && isFunctionName(key) && !isLoop(key);
}

export function isEmptyCollection(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

/** `Tags[0].Key`. */
export function pathText(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return steps.join('').replace(/^\./, '');
}

export function parsePath(text: string): Path {
  return [...text.trim().matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([name, index]) =>
    index ? Number(index) : name,
  );
}
