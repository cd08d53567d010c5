import type { Value } from '../../template/value.ts';
import type { Edit } from '../facts.ts';
import {
  all,
  answer,
  any,
  changes,
  differ,
  dropsItem,
  falls,
  is,
  isOn,
  isSet,
  itemsOf,
  memberOf,
  not,
  valuesAt,
  type Answer,
  type Setting,
} from '../rules.ts';

/** An edit that keeps the resource and still costs some of what it holds. Model-labelled from the services' guides. */
interface Discard {
  readonly when: (edit: Edit) => Answer;
  readonly warning: string;
}

function bothAt({ before, after }: Edit, ...path: string[]): [Setting, Setting] {
  return [memberOf(before, ...path), memberOf(after, ...path)];
}

/** `usual` is the period where none is given. Without one, data is kept for ever, so any period is shorter. */
function shortened(path: string[], what: string, usual?: number): Discard {
  return {
    when(edit) {
      const [from = usual, to = usual] = bothAt(edit, ...path);
      return from === undefined ? isSet(to) : falls(from, to);
    },
    warning: `${what} older than the new ${path.join('.')} are deleted.`,
  };
}

function droppedReplica(list: string, what: string): Discard {
  return {
    when: ({ before, after }) =>
      dropsItem(valuesAt(before[list], ['*', 'Region']), valuesAt(after[list], ['*', 'Region'])),
    warning: `A region that leaves ${list} loses its copy of the ${what}, whatever the DeletionPolicy.`,
  };
}

const itemsExpire: Discard = {
  when(edit) {
    const [was, now] = bothAt(edit, 'TimeToLiveSpecification');
    const isRetargeted = differ(memberOf(was, 'AttributeName'), memberOf(now, 'AttributeName'));
    const isNew = any(not(isOn(memberOf(was, 'Enabled'))), isRetargeted);
    return all(differ(was, now), isOn(memberOf(now, 'Enabled')), isNew);
  },
  warning: 'Items whose time to live has already passed are deleted.',
};

const RECOVERY_DAYS = 35;

/** How many days back a table, or a replica of one, can be restored. */
function recoveryDaysOf(table: Setting): Setting {
  const recovery = memberOf(table, 'PointInTimeRecoverySpecification');
  if (isOn(memberOf(recovery, 'PointInTimeRecoveryEnabled')) === 'no') return 0;
  return memberOf(recovery, 'RecoveryPeriodInDays') ?? RECOVERY_DAYS;
}

function recoveryShrinks(was: Setting, now: Setting): Answer {
  return falls(recoveryDaysOf(was), recoveryDaysOf(now));
}

const EARLIER_POINTS = 'Ending or shortening point-in-time recovery gives up the earlier points.';

const replicaRecovery: Discard = {
  when({ before, after }) {
    const answers = itemsOf(before.Replicas).flatMap((was) =>
      itemsOf(after.Replicas).map((now) =>
        all(not(differ(memberOf(was, 'Region'), memberOf(now, 'Region'))), recoveryShrinks(was, now)),
      ),
    );
    return all(differ(before.Replicas, after.Replicas), any(...answers));
  },
  warning: EARLIER_POINTS,
};

const tableRecovery: Discard = {
  when: (edit) =>
    all(changes(edit, 'PointInTimeRecoverySpecification'), recoveryShrinks(edit.before, edit.after)),
  warning: EARLIER_POINTS,
};

const EXPIRATIONS = [
  'ExpirationInDays',
  'ExpirationDate',
  'NoncurrentVersionExpiration',
  'NoncurrentVersionExpirationInDays',
];

function expiringRules(lifecycle: Setting): Value[] {
  return itemsOf(memberOf(lifecycle, 'Rules')).filter((rule) => {
    const expires = any(...EXPIRATIONS.map((key) => isSet(memberOf(rule, key))));
    return all(expires, is(memberOf(rule, 'Status'), 'enabled')) !== 'no';
  });
}

const objectsExpire: Discard = {
  when(edit) {
    const [was, now] = bothAt(edit, 'LifecycleConfiguration');
    return dropsItem(expiringRules(now), expiringRules(was));
  },
  warning: 'A new or edited expiration rule also deletes the objects that are already there.',
};

const imagesExpire: Discard = {
  when(edit) {
    const [was, now] = bothAt(edit, 'LifecyclePolicy', 'LifecyclePolicyText');
    return all(differ(was, now), isSet(now));
  },
  warning: 'The new lifecycle policy also expires the images that are already there.',
};

const newPassword: Discard = {
  when: (edit) => all(changes(edit, 'GenerateSecretString'), answer('GenerateSecretString' in edit.after)),
  warning: 'Any edit to GenerateSecretString stores a new password.',
};

const databaseBackups = [shortened(['BackupRetentionPeriod'], 'Automated backups', 1)];

const DISCARDS = new Map<string, readonly Discard[]>([
  ['AWS::DocDB::DBCluster', databaseBackups],
  ['AWS::DynamoDB::GlobalTable', [droppedReplica('Replicas', 'table'), itemsExpire, replicaRecovery]],
  ['AWS::DynamoDB::Table', [itemsExpire, tableRecovery]],
  ['AWS::ECR::Repository', [imagesExpire]],
  ['AWS::Kinesis::Stream', [shortened(['RetentionPeriodHours'], 'Records', 24)]],
  ['AWS::Logs::LogGroup', [shortened(['RetentionInDays'], 'Events')]],
  ['AWS::Neptune::DBCluster', databaseBackups],
  ['AWS::RDS::DBCluster', databaseBackups],
  ['AWS::RDS::DBInstance', databaseBackups],
  ['AWS::Redshift::Cluster', [shortened(['AutomatedSnapshotRetentionPeriod'], 'Automated snapshots', 1)]],
  ['AWS::S3::Bucket', [objectsExpire]],
  ['AWS::SQS::Queue', [shortened(['MessageRetentionPeriod'], 'Messages', 345_600)]],
  ['AWS::SecretsManager::Secret', [newPassword, droppedReplica('ReplicaRegions', 'secret')]],
  [
    'AWS::Timestream::Table',
    [shortened(['RetentionProperties', 'MagneticStoreRetentionPeriodInDays'], 'Records')],
  ],
]);

/** What an edit in place does, or may do, to the data that a resource of this type holds. */
export function discardsOf(type: string, edit: Edit): string[] {
  const discards = DISCARDS.get(type) ?? [];
  return discards.filter(({ when }) => when(edit) !== 'no').map(({ warning }) => warning);
}
