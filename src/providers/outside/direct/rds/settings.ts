import type { DBInstance } from '@aws-sdk/client-rds';
import { CallError, unlessMissing } from '../../aws.ts';
import type { Change, Next, Setting } from '../shape/definition.ts';
import { liveDatabase, MODIFIABLE, type Database } from './model.ts';
import { modificationOf } from './modification.ts';
import { checkInherited, isCopy } from './origin.ts';

const MODIFIED = [
  ...MODIFIABLE,
  'AllocatedStorage',
  'EnableCloudwatchLogsExports',
  'MasterUserSecret',
  'Port',
  'VPCSecurityGroups',
] as const;

type Stage = (change: Change<Database>, live: DBInstance) => Promise<Next>;

/** An empty database is made with all of its settings. A copy gets most of them afterwards. */
function afterOrigin(properties: Setting<Database>['properties'], stage: Stage): Setting<Database> {
  return {
    properties,
    async apply(change) {
      if (change.creating && !isCopy(change.properties)) return undefined;
      const live = await liveDatabase(change.aws, change.id);
      return live ? stage(change, live) : 'again';
    },
  };
}

function isImmediate({ creating, properties }: Change<Database>): boolean {
  return creating || properties.ApplyImmediately !== false;
}

const promote: Stage = async ({ aws, id, properties, found, creating }, live) => {
  if (creating) checkInherited(properties, found.properties);
  if (properties.SourceDBInstanceIdentifier || !live.ReadReplicaSourceDBInstanceIdentifier) return undefined;
  await aws.rds('PromoteReadReplica', {
    DBInstanceIdentifier: id,
    BackupRetentionPeriod: properties.BackupRetentionPeriod,
  });
  return 'pause';
};

const modify: Stage = async (change, live) => {
  const edits = await modificationOf(change, live);
  if (Object.keys(edits).length === 0) return undefined;
  await change.aws.rds('ModifyDBInstance', {
    ...edits,
    DBInstanceIdentifier: change.id,
    ApplyImmediately: isImmediate(change),
  });
  return 'pause';
};

function holdsValue(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(holdsValue)
    : value !== undefined;
}

const OPTIONS_UNDER_WAY = ['pending-apply', 'applying', 'pending-removal', 'removing'];

/** A group is applied in the background, where that can still fail. */
function checkGroups({ changed, properties }: Change<Database>, live: DBInstance): void {
  const hasFailed = {
    DBParameterGroupName: live.DBParameterGroups?.some(
      (each) => each.ParameterApplyStatus === 'failed-to-apply',
    ),
    OptionGroupName: live.OptionGroupMemberships?.some(({ Status }) => Status === 'failed'),
  };
  for (const name of ['DBParameterGroupName', 'OptionGroupName'] as const)
    if (changed(name) && hasFailed[name])
      throw new CallError(
        'NotStabilized',
        `RDS could not apply the ${name} ${properties[name] ?? '(the default one)'}.`,
      );
}

/** The status stays `available` for a while after a modification, which only these show. */
const outlastPending: Stage = async (change, live) => {
  if (!change.rollingBack) checkGroups(change, live);
  const isUnderWay =
    holdsValue(live.PendingModifiedValues) ||
    live.DBParameterGroups?.some(({ ParameterApplyStatus }) => ParameterApplyStatus === 'applying') ||
    live.VpcSecurityGroups?.some(({ Status }) => Status === 'adding' || Status === 'removing') ||
    live.OptionGroupMemberships?.some(({ Status = '' }) => OPTIONS_UNDER_WAY.includes(Status));
  return isUnderWay && isImmediate(change) ? 'again' : undefined;
};

/** Another parameter group takes effect only with a reboot. */
const reboot: Stage = async (change, live) => {
  const isDue = live.DBParameterGroups?.some(
    ({ ParameterApplyStatus }) => ParameterApplyStatus === 'pending-reboot',
  );
  if (!isDue || !isImmediate(change)) return undefined;
  await change.aws.rds('RebootDBInstance', { DBInstanceIdentifier: change.id });
  return 'pause';
};

async function applyRoles({
  aws,
  id: DBInstanceIdentifier,
  properties,
  previous,
}: Change<Database>): Promise<Next> {
  const live = (await liveDatabase(aws, DBInstanceIdentifier))?.AssociatedRoles ?? [];
  const wanted = properties.AssociatedRoles ?? [];
  const isAmong = (roles: typeof live, role: (typeof live)[number]): boolean =>
    roles.some(({ RoleArn, FeatureName }) => RoleArn === role.RoleArn && FeatureName === role.FeatureName);
  const invalid = live.find((role) => role.Status === 'INVALID' && isAmong(wanted, role));
  if (invalid) throw new CallError('InvalidRequest', `RDS cannot assume the role ${invalid.RoleArn}.`);
  if (live.some(({ Status }) => Status === 'PENDING')) return 'again';
  const leaving = previous.AssociatedRoles?.find((role) => isAmong(live, role) && !isAmong(wanted, role));
  const coming = wanted.find((role) => !isAmong(live, role));
  if (leaving) await unlessMissing(aws.rds('RemoveRoleFromDBInstance', { DBInstanceIdentifier, ...leaving }));
  else if (coming) await aws.rds('AddRoleToDBInstance', { DBInstanceIdentifier, ...coming });
  return leaving || coming ? 'again' : undefined;
}

/** CloudFormation takes this edit for one in place, but no call moves a database. */
const zone: Setting<Database> = {
  properties: ['AvailabilityZone'],
  inCreate: true,
  async apply({ id, properties: { AvailabilityZone }, found, rollingBack }) {
    if (rollingBack || !AvailabilityZone || AvailabilityZone === found.properties.AvailabilityZone) return;
    const message = `The DB instance ${id} cannot move to the AvailabilityZone ${AvailabilityZone} in place. Restore a snapshot there instead.`;
    throw new CallError('NotUpdatable', message);
  },
};

export const databaseSettings: Setting<Database>[] = [
  zone,
  afterOrigin(['SourceDBInstanceIdentifier', 'DBSnapshotIdentifier'], promote),
  { ...afterOrigin(MODIFIED, modify), tracked: true },
  afterOrigin(MODIFIED, outlastPending),
  afterOrigin(['DBParameterGroupName'], reboot),
  { properties: ['AssociatedRoles'], apply: applyRoles },
];
