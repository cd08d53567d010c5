import type { UpdateStackSetInput } from '@aws-sdk/client-cloudformation';
import type { StackSet } from '../../model/stack-set.ts';
import { partitionOf } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { idInArn } from './find.ts';
import { trustedOrganization } from './organization.ts';

export const ADMINISTRATION_ROLE = 'AWSCloudFormationStackSetAdministrationRole';
export const EXECUTION_ROLE = 'AWSCloudFormationStackSetExecutionRole';
const MOST_DEPENDENCIES = 10;
const CUSTOM_ROLE_MEMBERS = [
  'ExecutionRoleTemplateBody',
  'ExecutionRoleTemplateUrl',
  'StackSetOutputBucket',
] as const;

export type SettingsInput = Pick<
  UpdateStackSetInput,
  | 'AdministrationRoleARN'
  | 'ExecutionRoleName'
  | 'PermissionModel'
  | 'AutoDeployment'
  | 'ManagedExecution'
  | 'Description'
  | 'CallAs'
  | (typeof CUSTOM_ROLE_MEMBERS)[number]
  | 'UseAdminExecutionRole'
>;

export function roleNameIn(arn: string): string {
  return arn.slice(arn.lastIndexOf('/') + 1);
}

/** Follows `DependsOn` to its end, since sets that waited for each other would never deploy. */
async function checkDependencies({ store }: Backend, set: StackSet, arns: readonly string[]): Promise<void> {
  if (arns.length > MOST_DEPENDENCIES)
    throw invalid(`A StackSet can depend on at most ${MOST_DEPENDENCIES} others.`);
  const reached = new Set(arns);
  for (const arn of reached) {
    if (idInArn(arn) === set.id) throw invalid(`DependsOn leads back to the StackSet ${set.name}.`);
    const other = await store.get('stackSets', idInArn(arn));
    const isUsable = other?.status === 'ACTIVE' && other.place.account === set.place.account;
    if (!isUsable && arns.includes(arn))
      throw invalid(`DependsOn names ${arn}, which is not a StackSet of this account.`);
    for (const next of other?.autoDeployment?.DependsOn ?? []) reached.add(next);
  }
}

async function serviceManaged(
  backend: Backend,
  set: StackSet,
  input: SettingsInput,
): Promise<Partial<StackSet>> {
  await trustedOrganization(backend, set.place.account);
  if (input.AdministrationRoleARN !== undefined || input.ExecutionRoleName !== undefined)
    throw invalid(
      'AdministrationRoleARN and ExecutionRoleName are valid only with the SELF_MANAGED permission model.',
    );
  const autoDeployment = input.AutoDeployment ?? set.autoDeployment;
  if (!autoDeployment) throw invalid('AutoDeployment is required');
  if (autoDeployment.RetainStacksOnAccountRemoval && !autoDeployment.Enabled)
    throw invalid('RetainStacksOnAccountRemoval can be specified only if AutoDeployment is enabled.');
  await checkDependencies(backend, set, input.AutoDeployment?.DependsOn ?? []);
  return { autoDeployment, administrationRoleArn: undefined, executionRoleName: undefined };
}

function selfManaged({ cloud }: Backend, set: StackSet, input: SettingsInput): Partial<StackSet> {
  if (input.AutoDeployment)
    throw invalid('AutoDeployment is not supported for the SELF_MANAGED permission model.');
  if (input.CallAs === 'DELEGATED_ADMIN')
    throw invalid('CallAs DELEGATED_ADMIN is valid only with the SERVICE_MANAGED permission model.');
  const roles = `arn:${partitionOf(set.place.region)}:iam::${set.place.account}:role/`;
  const administrationRoleArn =
    input.AdministrationRoleARN ?? set.administrationRoleArn ?? roles + ADMINISTRATION_ROLE;
  const executionRoleName = input.ExecutionRoleName ?? set.executionRoleName ?? EXECUTION_ROLE;
  if (!administrationRoleArn.startsWith(roles))
    throw invalid(`AdministrationRoleARN must be a role of this account, and so begin with ${roles}`);
  const isDefault =
    roleNameIn(administrationRoleArn) === ADMINISTRATION_ROLE && executionRoleName === EXECUTION_ROLE;
  // A role is named to limit what the set may do, so to pass over it would be worse than to refuse.
  if (!cloud.embedded && !isDefault) {
    throw invalid(
      "On an outside cloud a StackSet acts with the server's own credentials. Roles of your own are not supported: leave out AdministrationRoleARN and ExecutionRoleName.",
    );
  }
  return { administrationRoleArn, executionRoleName, autoDeployment: undefined, unitTargets: [] };
}

/** `UseAdminExecutionRole` asks for the default role, which is the one that is always used, and voids the rest. */
function checkNoCustomRole(input: SettingsInput): void {
  const member = CUSTOM_ROLE_MEMBERS.find((name) => input[name] !== undefined);
  if (member === undefined || input.UseAdminExecutionRole) return;
  throw invalid(
    `${member} is not supported by this version of Formwork, which provisions no execution roles. Leave it out to use the default role.`,
  );
}

/** The set after a request's settings. Those that it leaves out carry over. */
export async function withSettings(backend: Backend, set: StackSet, input: SettingsInput): Promise<StackSet> {
  checkNoCustomRole(input);
  const permissionModel = input.PermissionModel ?? set.permissionModel;
  return {
    ...set,
    permissionModel,
    description: input.Description ?? set.description,
    managedExecution: input.ManagedExecution?.Active ?? set.managedExecution,
    ...(permissionModel === 'SERVICE_MANAGED'
      ? await serviceManaged(backend, set, input)
      : selfManaged(backend, set, input)),
  };
}
