import { parseDocument } from '../../template/document.ts';
import { own } from '../../template/json.ts';
import { modulesIn } from '../../template/modules/uses.ts';
import { declaredTransforms, LANGUAGE_EXTENSIONS, SERVERLESS } from '../../template/transforms/declared.ts';
import { isKnown, isObject, sameValue, type Value, type ValueObject } from '../../template/value.ts';
import type { TemplateSource } from './inputs.ts';
import type { ResourceState } from './resource-state.ts';
import { readsOf, writtenAt } from './written.ts';

// A deployed stack gives the template that its transforms and modules made. These rules allow for that in a nested one.

function passedBy(resource: ResourceState | undefined): ValueObject {
  const passed = resource?.properties.Parameters;
  return isObject(passed) ? passed : {};
}

/**
 * What a nested stack is passed. The language extensions wrote the real values into `deployed`, where an unknown one
 * on the other side would look like a change. So one that is passed as before is taken from there.
 */
export async function argumentsOf(
  resource: ResourceState,
  deployed: TemplateSource | undefined,
): Promise<Map<string, Value>> {
  const given = new Map(Object.entries(passedBy(resource)));
  const earlier = passedBy(resource.previous ?? resource);
  const kept = [...given].filter(([name, value]) => !isKnown(value) && sameValue(value, own(earlier, name)));
  if (kept.length === 0 || !(await deployed?.original?.())?.includes(LANGUAGE_EXTENSIONS)) return given;
  for (const [name, value] of kept) given.set(name, deployed?.deployed?.parameters.get(name) ?? value);
  return given;
}

/**
 * What a deployed nested stack has, which is not what its parent passes if it was updated by itself. A value that
 * comes from another resource is left as it is worked out, since both sides must work it out alike.
 */
export function withOwnValues(
  given: ReadonlyMap<string, Value>,
  { stack, definition }: ResourceState,
  { deployed }: TemplateSource,
): Map<string, Value> {
  const isComparable = (name: string): boolean => {
    const reads = readsOf(stack, writtenAt(definition.properties, ['Parameters', name]));
    return isKnown(given.get(name) ?? '') && reads.every(({ kind }) => kind === 'parameter');
  };
  const held = [...(deployed?.parameters ?? [])].filter(([name]) => isComparable(name));
  return new Map([...given, ...held]);
}

/**
 * A URL that stays the same is taken to hold what was deployed from it. What was made of that is made again where it
 * may come out differently: modules may have new versions, and transforms read the parameters. Undefined where the
 * outcome is out of reach.
 */
export async function keptSource(resource: ResourceState): Promise<TemplateSource | undefined> {
  const source = resource.previous?.child?.source;
  const text = await source?.original?.();
  if (!source || text === undefined || text === source.text) return source;
  const document = parseDocument(text, 'expand');
  const transforms = declaredTransforms(document, text);
  const isGivenOthers = !sameValue(passedBy(resource), passedBy(resource.previous));
  const inlinesStoredValues =
    sameValue(transforms, [LANGUAGE_EXTENSIONS]) && text.includes('AWS::SSM::Parameter::Value');
  // SAM's translator leaves references to parameters in what it makes.
  const mayDiffer =
    inlinesStoredValues ||
    (isGivenOthers && transforms.some((name) => name !== SERVERLESS)) ||
    (transforms.length === 0 && modulesIn(document).length > 0);
  if (!mayDiffer) return source;
  const values = [...(await argumentsOf(resource, source)).values()];
  const mayLoopOverUnknown = text.includes('Fn::ForEach') && !isKnown(values);
  return mayLoopOverUnknown ? undefined : { ...source, text };
}
