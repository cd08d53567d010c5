import { isJsonObject, memberAt, type Json, type JsonObject } from '../json.ts';

/** The key of a resource's `Metadata` that says which module made it. AWS reserves it. */
export const MODULE_KEY = 'AWS::CloudFormation::Module';

/** The modules that a resource is in, outermost first, with `/` between them. */
export interface ModuleInfo {
  readonly TypeHierarchy: string;
  readonly LogicalIdHierarchy: string;
}

export function isModuleType(type: Json | undefined): type is string {
  return typeof type === 'string' && type.endsWith('::MODULE');
}

/** The types of the modules that a template uses itself. */
export function modulesIn({ Resources: resources }: JsonObject): string[] {
  if (!isJsonObject(resources)) return [];
  const types: string[] = [];
  for (const resource of Object.values(resources)) {
    const type = isJsonObject(resource) ? resource.Type : undefined;
    if (isModuleType(type) && !types.includes(type)) types.push(type);
  }
  return types;
}

export function moduleInfoIn(metadata: Json | undefined): ModuleInfo | undefined {
  const info = metadata === undefined ? undefined : memberAt(metadata, MODULE_KEY);
  if (!isJsonObject(info)) return undefined;
  const { TypeHierarchy, LogicalIdHierarchy } = info;
  return typeof TypeHierarchy === 'string' && typeof LogicalIdHierarchy === 'string'
    ? { TypeHierarchy, LogicalIdHierarchy }
    : undefined;
}
