import { diagramOf } from '../../../../src/template/diagram.ts';
import { isJsonObject, type Json, type JsonObject, type Path } from '../../../../src/template/json.ts';
import { QUOTAS } from '../../../../src/template/limits.ts';
import { isEmptyCollection, valueAt } from './documents.ts';
import { EditError, sourceToEdit } from './source.ts';
import { removeValue, setValue } from './values.ts';

export function propertyPath(logicalId: string, path: Path = []): Path {
  return ['Resources', logicalId, 'Properties', ...path];
}

function isTaken(document: JsonObject, name: string): boolean {
  return ['Resources', 'Parameters'].some((section) => valueAt(document, [section, name]) !== undefined);
}

export function checkNewName(document: JsonObject, name: string): void {
  if (!/^[A-Za-z0-9]+$/.test(name) || name.length > QUOTAS.nameLength)
    throw new EditError(`A logical id has 1 to ${QUOTAS.nameLength} letters and digits, and nothing else.`);
  if (isTaken(document, name)) throw new EditError(`The name ${name} is taken. Choose another.`);
}

export function checkExists(document: JsonObject, logicalId: string): void {
  if (valueAt(document, ['Resources', logicalId]) === undefined)
    throw new EditError(`There is no resource ${logicalId}.`);
}

/** `Queue`, then `Queue2`. */
export function freeName(document: JsonObject, type: string): string {
  const noun =
    type
      .split('::')
      .at(-1)
      ?.replace(/[^A-Za-z0-9]/g, '') || 'Resource';
  let name = noun;
  for (let count = 2; isTaken(document, name); count++) name = `${noun}${count}`;
  return name;
}

export function addResource(
  text: string,
  logicalId: string,
  type: string,
  properties: JsonObject = {},
): string {
  checkNewName(sourceToEdit(text).document, logicalId);
  const body: Json = isEmptyCollection(properties) ? { Type: type } : { Type: type, Properties: properties };
  return setValue(text, ['Resources', logicalId], body);
}

/** Removes a value, and then each collection above it that it leaves empty, down to a path of `keptDepth` steps. */
export function removeAndPrune(text: string, path: Path, keptDepth: number): string {
  const above = path.slice(0, -1);
  const shorter = removeValue(text, path);
  if (shorter === text || above.length <= keptDepth) return shorter;
  const isEmptied = isEmptyCollection(valueAt(sourceToEdit(shorter).document, above));
  return isEmptied ? removeAndPrune(shorter, above, keptDepth) : shorter;
}

export function setProperty(text: string, logicalId: string, path: Path, value: Json): string {
  checkExists(sourceToEdit(text).document, logicalId);
  return setValue(text, propertyPath(logicalId, path), value);
}

/** An emptied `Properties` goes too. Any other empty value stays, since it may mean something to the service. */
export function removeProperty(text: string, logicalId: string, path: Path): string {
  const whole = propertyPath(logicalId, path);
  return path.length === 1 ? removeAndPrune(text, whole, 2) : removeValue(text, whole);
}

/** It is taken out of every `DependsOn`. An expression that reads it is the user's to rewrite, so it stays. */
export function removeResource(text: string, logicalId: string): string {
  const { document } = sourceToEdit(text);
  checkExists(document, logicalId);
  const waits = diagramOf(document).edges.filter(({ kind, to }) => kind === 'DependsOn' && to === logicalId);
  const unhooked = waits.reduceRight((edited, { path }) => removeAndPrune(edited, path, 2), text);
  return removeValue(unhooked, ['Resources', logicalId]);
}

export function propertiesOf(document: JsonObject, logicalId: string): JsonObject {
  const properties = valueAt(document, propertyPath(logicalId));
  return isJsonObject(properties) ? properties : {};
}
