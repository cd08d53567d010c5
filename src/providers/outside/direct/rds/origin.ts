import { CallError, errorName, failureOf, type Aws } from '../../aws.ts';
import type { Creation } from '../shape/definition.ts';
import { tagList } from '../shape/tags.ts';
import { pick } from '../shape/values.ts';
import { fieldsOf, liveDatabase, type Database } from './model.ts';
import { foundOf } from './reading.ts';

/** What both a restore and a new replica take. The rest is applied by a modification once it is available. */
const TAKEN_BY_A_COPY = [
  'AutoMinorVersionUpgrade',
  'AvailabilityZone',
  'BackupTarget',
  'CACertificateIdentifier',
  'CopyTagsToSnapshot',
  'DBInstanceClass',
  'DBInstanceIdentifier',
  'DBSubnetGroupName',
  'DedicatedLogVolume',
  'DeletionProtection',
  'EnableCloudwatchLogsExports',
  'EnableIAMDatabaseAuthentication',
  'MultiAZ',
  'NetworkType',
  'OptionGroupName',
  'Port',
  'PubliclyAccessible',
  'VpcSecurityGroupIds',
] as const;

/** A copy has these from its source, and no call can change them. */
const INHERITED = [
  'CharacterSetName',
  'DBName',
  'MasterUsername',
  'NcharCharacterSetName',
  'StorageEncrypted',
  'Timezone',
] as const;

export function isCopy({ DBSnapshotIdentifier, SourceDBInstanceIdentifier }: Database): boolean {
  return Boolean(DBSnapshotIdentifier || SourceDBInstanceIdentifier);
}

/** Above all, a database that should be encrypted must not turn out not to be. */
export function checkInherited(properties: Database, live: Readonly<Record<string, unknown>>): void {
  const spelt = (value: unknown): string | undefined => JSON.stringify(value)?.toLowerCase();
  const differing = INHERITED.filter(
    (name) => properties[name] && spelt(properties[name]) !== spelt(live[name]),
  );
  if (differing.length === 0) return;
  const message = `A restored database or a replica takes ${differing.join(', ')} from its source, which differs from the template. Remove that from the template.`;
  throw new CallError('InvalidRequest', message);
}

/** A source gives one replica at a time, and none while it is backed up. */
export class SourceBusy extends CallError {}

/** The same error also says that the source has no backups, which no wait mends. */
async function explainState(aws: Aws, source: string, error: unknown): Promise<never> {
  const live = errorName(error) === 'InvalidDBInstanceStateFault' && (await liveDatabase(aws, source));
  throw live && foundOf(live, {}).busy ? new SourceBusy('ResourceConflict', failureOf(error).message) : error;
}

/** Makes an empty database, restores one from a snapshot, or makes a replica. */
export async function makeDatabase({ aws, properties, tags }: Creation<Database>): Promise<void> {
  const { DBSnapshotIdentifier, SourceDBInstanceIdentifier } = properties;
  const fields = fieldsOf(properties);
  const Tags = tagList(tags);
  const copy = { ...pick(fields, TAKEN_BY_A_COPY), Tags };
  if (SourceDBInstanceIdentifier) {
    await aws
      .rds('CreateDBInstanceReadReplica', {
        ...copy,
        SourceDBInstanceIdentifier,
        KmsKeyId: fields.KmsKeyId,
      })
      .catch((error: unknown) => explainState(aws, SourceDBInstanceIdentifier, error));
  } else if (DBSnapshotIdentifier) {
    if (fields.KmsKeyId) {
      throw new CallError(
        'InvalidRequest',
        'A restored database keeps the key of its snapshot. Remove KmsKeyId.',
      );
    }
    const restored = {
      ...pick(fields, [
        'DBParameterGroupName',
        'Engine',
        'LicenseModel',
        'StorageType',
        'Iops',
        'StorageThroughput',
      ]),
      // Only Oracle lets a restore rename its database.
      DBName: fields.Engine?.startsWith('oracle') ? fields.DBName : undefined,
    };
    await aws.rds('RestoreDBInstanceFromDBSnapshot', { ...copy, ...restored, DBSnapshotIdentifier });
  } else {
    await aws.rds('CreateDBInstance', { ...fields, Tags });
  }
}
