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

/** Whether a type is outside the namespaces that AWS keeps for itself. Modules are. */
export function isPrivateType(type: string): boolean {
  return !type.startsWith('AWS::') && !/^(?:Custom|Alexa|AMZN)::/.test(type);
}

/** The modules and private resource types that a template uses itself. */
export function privateTypesIn({ Resources: resources }: JsonObject): string[] {
  const types = new Set<string>();
  for (const resource of isJsonObject(resources) ? Object.values(resources) : []) {
    const type = isJsonObject(resource) ? resource.Type : undefined;
    if (typeof type === 'string' && isPrivateType(type)) types.add(type);
  }
  return [...types];
}

export function modulesIn(document: JsonObject): string[] {
  return privateTypesIn(document).filter(isModuleType);
}

export function moduleInfoIn(metadata: Json | undefined): ModuleInfo | undefined {
  const info = metadata === undefined ? undefined : memberAt(metadata, MODULE_KEY);
  if (!isJsonObject(info)) return undefined;
  const { TypeHierarchy, LogicalIdHierarchy } = info;
  return typeof TypeHierarchy === 'string' && typeof LogicalIdHierarchy === 'string'
    ? { TypeHierarchy, LogicalIdHierarchy }
    : undefined;
}
