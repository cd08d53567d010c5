import { refuse } from '../diagnostic.ts';
import { isJsonObject, memberAt, type Json, type JsonObject, type Path } from '../json.ts';
import { isListType, isStoredType } from '../parameter-types.ts';
import { readOutline, readTemplate } from '../read-template.ts';
import { readOutputs } from '../sections/outputs.ts';
import { readResources } from '../sections/resources.ts';
import { modulesIn } from './uses.ts';

const FOREIGN_FUNCTIONS = ['Fn::ImportValue', 'Fn::GetStackOutput', 'Fn::Transform'];
const FOREIGN_TYPES = ['AWS::CloudFormation::Stack', 'AWS::CloudFormation::StackSet'];

function forbid(what: string, path: Path, hint?: string): never {
  refuse('bad-module', `A module cannot contain ${what}.`, path, hint);
}

function checkFunctions(node: Json, path: Path): void {
  if (typeof node !== 'object' || node === null) return;
  for (const [key, child] of Object.entries(node)) {
    const step = isJsonObject(node) ? key : Number(key);
    if (FOREIGN_FUNCTIONS.includes(key)) forbid(key, path, 'Take the value as a parameter.');
    checkFunctions(child, [...path, step]);
  }
}

/** Checks a module's template fragment, as far as it can be without the modules that it uses in turn. */
export function checkFragment(fragment: JsonObject, name: string): void {
  if (memberAt(fragment, 'Transform') !== undefined) forbid('a Transform section', ['Transform']);
  checkFunctions(fragment, []);
  for (const { logicalId, type } of readResources(fragment).values()) {
    const path = ['Resources', logicalId, 'Type'];
    if (FOREIGN_TYPES.includes(type)) forbid(`a resource of type ${type}`, path);
    if (type === name) forbid('itself', path);
  }
  for (const output of readOutputs(fragment)) {
    if (output.exportName !== undefined) forbid('an Export', ['Outputs', output.name, 'Export']);
  }
  for (const parameter of readOutline(fragment).parameters.values()) {
    if (isStoredType(parameter.type) && isListType(parameter.type))
      forbid(
        `a parameter of type ${parameter.type}`,
        ['Parameters', parameter.name],
        'Declare it in the template, and pass its value.',
      );
  }
  if (modulesIn(fragment).length === 0) readTemplate(fragment);
}
