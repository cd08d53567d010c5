import type { Capability } from '@aws-sdk/client-cloudformation';
import { ApiError } from '../../model/service.ts';
import { matchesWildcards } from '../../plan/stack-policy.ts';
import { listed } from '../../template/diagnostic.ts';
import { isJsonObject, type JsonObject } from '../../template/json.ts';
import type { ResourceDefinition } from '../../template/template.ts';
import { invalid } from '../requests/refusals.ts';

/** The types that grant permissions, each with the property that gives it a custom name, if one does. */
const IAM_TYPES = new Map([
  ['AWS::IAM::AccessKey', undefined],
  ['AWS::IAM::Group', 'GroupName'],
  ['AWS::IAM::InstanceProfile', 'InstanceProfileName'],
  ['AWS::IAM::ManagedPolicy', 'ManagedPolicyName'],
  ['AWS::IAM::Policy', undefined],
  ['AWS::IAM::Role', 'RoleName'],
  ['AWS::IAM::User', 'UserName'],
  ['AWS::IAM::UserToGroupAddition', undefined],
]);

export type Declared = Pick<ResourceDefinition, 'type' | 'properties'>;

/** The resources that can be made out before transforms and modules have run. */
export function evidentResources({ Resources: resources }: JsonObject): Declared[] {
  const bodies = isJsonObject(resources) ? Object.values(resources).filter(isJsonObject) : [];
  return bodies.flatMap(({ Type: type, Properties: properties }) =>
    typeof type === 'string' ? [{ type, properties: isJsonObject(properties) ? properties : {} }] : [],
  );
}

export interface IamNeed {
  readonly capability: Capability;
  readonly types: readonly string[];
}

/** AWS looks at every resource that is declared, whatever its condition. */
export function iamNeedOf(resources: readonly Declared[]): IamNeed | undefined {
  const granting = resources.filter(({ type }) => IAM_TYPES.has(type));
  const named = granting.filter(({ type, properties }) =>
    Object.hasOwn(properties, IAM_TYPES.get(type) ?? ''),
  );
  const [capability, causes] =
    named.length > 0 ? (['CAPABILITY_NAMED_IAM', named] as const) : (['CAPABILITY_IAM', granting] as const);
  return causes.length === 0
    ? undefined
    : { capability, types: [...new Set(causes.map(({ type }) => type))] };
}

function insufficientCapabilities(capability: Capability): ApiError {
  const advice = `Pass --capabilities ${capability}.`;
  return new ApiError(
    'InsufficientCapabilitiesException',
    `Requires capabilities : [${capability}]`,
    400,
    advice,
  );
}

export interface Permissions {
  readonly Capabilities?: readonly Capability[];
  readonly ResourceTypes?: readonly string[];
}

export function checkAutoExpand({ Capabilities: given = [] }: Permissions): void {
  if (!given.includes('CAPABILITY_AUTO_EXPAND')) throw insufficientCapabilities('CAPABILITY_AUTO_EXPAND');
}

export function checkPermissions(resources: readonly Declared[], permissions: Permissions): void {
  const { Capabilities: given = [], ResourceTypes: allowed = [] } = permissions;
  if (given.length > 0 && allowed.length > 0)
    throw invalid('You cannot specify both Capabilities and ResourceTypes');
  const need = iamNeedOf(resources);
  if (need && !given.includes(need.capability) && !given.includes('CAPABILITY_NAMED_IAM')) {
    throw insufficientCapabilities(need.capability);
  }
  if (allowed.length === 0) return;
  const types = new Set(resources.map(({ type }) => type));
  const barred = [...types].filter((type) => !allowed.some((pattern) => matchesWildcards(pattern, type)));
  if (barred.length > 0) {
    throw invalid(
      `Resource types ${listed(barred)} are not allowed by parameter ResourceTypes ${listed(allowed)}`,
    );
  }
}
