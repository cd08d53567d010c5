import { isScalar, own } from '../../template/json.ts';
import { isKnown, sameValue, type Value } from '../../template/value.ts';
import { fingerprint } from './gaps.ts';
import { locationOf } from './locations.ts';
import { storedGap } from './parameters.ts';
import type { PlanUnknown } from './plan.ts';
import type { ResourceState } from './resource-state.ts';
import { allResources, type Planning, type StackState } from './state.ts';
import { holdsData, type Step } from './steps.ts';
import type { Gap } from './symbolic.ts';

const PARAMETER = 'AWS::SSM::Parameter';

/** By type: the service that a dynamic reference names, and the properties that give the value. */
const STORES = new Map([
  [PARAMETER, { service: 'ssm', values: ['Value'] }],
  [
    'AWS::SecretsManager::Secret',
    { service: 'secretsmanager', values: ['SecretString', 'GenerateSecretString'] },
  ],
]);

function getsNewValue({ definition, properties, previous }: ResourceState): boolean {
  const { values = [] } = STORES.get(definition.type) ?? {};
  return values.some((name) => previous && !sameValue(properties[name], previous.properties[name]));
}

/** Call it in the order of execution, so that what is read later in the update sees the edit. */
export function noteEditedParameter({ editedParameters }: Planning, resource: ResourceState): void {
  if (resource.definition.type !== PARAMETER || !resource.transition || !getsNewValue(resource)) return;
  editedParameters.set(fingerprint(resource.presence.read()), resource.properties.Value ?? '');
}

function isMadeFrom(value: Value | undefined, source: Gap | undefined): boolean {
  let isFound = false;
  fingerprint(value, (gap) => {
    isFound ||= gap === source || isMadeFrom(gap.expression, source);
    return gap.id;
  });
  return isFound;
}

function readsStore(
  planning: Planning,
  reader: ResourceState,
  property: string,
  store: ResourceState,
): boolean {
  const { type, logicalId } = store.definition;
  const stored = type === PARAMETER ? storedGap(planning, store.presence.read()).loneGap : undefined;
  if (stored && isMadeFrom(own(reader.properties, property), stored)) return true;
  const opening = `{{resolve:${STORES.get(type)?.service}:`;
  const { Name: name } = store.properties;
  const written = JSON.stringify(own(reader.sketch.properties, property) ?? null);
  if (!written.includes(opening)) return false;
  const isNamed = isScalar(name) && [':', '}}'].some((end) => written.includes(opening + String(name) + end));
  const isReferredTo = reader.sketch.reads.some(
    ({ target, read }) =>
      target.name === property && read.kind === 'resource' && read.logicalId === logicalId,
  );
  return isNamed || (isReferredTo && reader.stack === store.stack);
}

/** Spares most resources from being evaluated. */
function mayReadStores({ definition, sketch, stack }: ResourceState): boolean {
  const takesUnknown = sketch.reads.some(
    ({ read }) => read.kind === 'parameter' && !isKnown(stack.scope.parameters.get(read.name) ?? null),
  );
  return takesUnknown || JSON.stringify(definition.properties ?? null).includes('{{resolve:');
}

function hazardsFor(
  planning: Planning,
  reader: ResourceState,
  stores: readonly ResourceState[],
): PlanUnknown[] {
  const paths = [...(reader.facts?.replacing ?? []), ...(reader.facts?.mayReplace ?? [])];
  const properties = new Set(paths.flatMap(([property]) => property ?? []));
  return [...properties].flatMap((property) =>
    stores
      .filter((store) => readsStore(planning, reader, property, store))
      .map((store) => ({
        logicalId: reader.id,
        risk: holdsData(reader) ? 'destructive' : 'disruptive',
        message: `${reader.id}.${property} is read from ${store.id}, whose value changes. This update or the next may then replace ${reader.id}.`,
        location: locationOf(reader, 'Properties', property),
      })),
  );
}

/** A stored value that is named as it was is taken to be unchanged, unless this update edits what it names. */
export function readersOfEditedStores(
  planning: Planning,
  root: StackState,
  steps: readonly Step[],
): PlanUnknown[] {
  const stores = steps
    .map(({ resource }) => resource)
    .filter((resource) => STORES.has(resource.definition.type) && getsNewValue(resource));
  if (stores.length === 0) return [];
  const readers = allResources(root).filter((resource) => resource.previous && mayReadStores(resource));
  return readers.flatMap((reader) => hazardsFor(planning, reader, stores));
}
