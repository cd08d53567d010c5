import { CallError, unlessMissing } from '../../aws.ts';
import type { Existing, Next, Removal } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import { FIXED, liveDatabase, type Database } from './model.ts';
import { makeDatabase, SourceBusy } from './origin.ts';
import { foundOf } from './reading.ts';
import { databaseSettings } from './settings.ts';

const NO_SNAPSHOT = 'is already being deleted, and its final snapshot';
/** How RDS words it when it does not yet see a new role. */
const ROLE_NOT_READY = /IAM role ARN value is invalid|ENHANCED_MONITORING/;

function arnOf({ found }: Existing<Database>): string {
  return found.attributes?.DBInstanceArn as string;
}

/** A database that cannot give its snapshot, such as a failed one, is not deleted: RDS's refusal is the answer. */
async function remove({ aws, id, found, declared, snapshotId }: Removal<Database>): Promise<Next> {
  if (found.busy === 'deleting') {
    if (snapshotId === undefined) return undefined;
    // Either an attempt of ours was cut off, or someone else is deleting it.
    const reply = await unlessMissing(aws.rds('DescribeDBSnapshots', { DBSnapshotIdentifier: snapshotId }));
    if (reply?.DBSnapshots?.length) return undefined;
    throw new CallError(
      'ResourceConflict',
      `The DB instance ${id} ${NO_SNAPSHOT} ${snapshotId} was not taken.`,
    );
  }
  if (found.busy && snapshotId !== undefined) return 'again';
  await aws.rds('DeleteDBInstance', {
    DBInstanceIdentifier: id,
    SkipFinalSnapshot: snapshotId === undefined,
    FinalDBSnapshotIdentifier: snapshotId,
    DeleteAutomatedBackups: declared.DeleteAutomatedBackups,
  });
  return undefined;
}

const OPTIONS = [
  'AllowMajorVersionUpgrade',
  'ApplyImmediately',
  'CertificateRotationRestart',
  'DeleteAutomatedBackups',
] as const;

export const dbInstance = define<Database>({
  applies: [...FIXED, ...OPTIONS],
  missing: ['DBInstanceNotFoundFault'],
  recovery: { by: 'name-and-tag', id: ({ properties }) => properties.DBInstanceIdentifier.toLowerCase() },
  settles: true,
  timeoutMinutes: 36 * 60,
  settings: databaseSettings,
  delete: remove,

  passes(error) {
    const { name, message } = error;
    if (error instanceof SourceBusy) return 'hourly';
    if (ROLE_NOT_READY.test(message)) return 'briefly';
    return message.includes(NO_SNAPSHOT) || /^InvalidDB(?:Instance|Cluster)State/.test(name);
  },

  async create(creation) {
    await makeDatabase(creation);
    return creation.properties.DBInstanceIdentifier.toLowerCase();
  },

  async describe({ aws, id, declared }) {
    const live = await liveDatabase(aws, id);
    return live && foundOf(live, declared);
  },

  tags: {
    async read(resource) {
      return tagMap(
        (await resource.aws.rds('ListTagsForResource', { ResourceName: arnOf(resource) })).TagList,
      );
    },
    add: (resource, tags) =>
      resource.aws.rds('AddTagsToResource', { ResourceName: arnOf(resource), Tags: tagList(tags) }),
    remove: (resource, TagKeys) =>
      resource.aws.rds('RemoveTagsFromResource', { ResourceName: arnOf(resource), TagKeys }),
  },

  async list({ aws }, Marker) {
    const page = await aws.rds('DescribeDBInstances', { Marker });
    // The call also gives the instances of Neptune and DocumentDB, which are other types.
    const ids = (page.DBInstances ?? [])
      .filter(({ Engine }) => Engine !== 'neptune' && Engine !== 'docdb')
      .map(({ DBInstanceIdentifier }) => DBInstanceIdentifier);
    return { ids, nextToken: page.Marker };
  },
});
