import type { KinesisDataStreamDestination } from '@aws-sdk/client-dynamodb';
import { CallError, unlessMissing, type Aws } from '../../aws.ts';
import type { Setting } from '../shape/definition.ts';
import { arnOf, documentIn, documentText, pick } from '../shape/values.ts';
import type { Table } from './model.ts';

const NO_POLICY = 'PolicyNotFoundException';

async function expiryOf(aws: Aws, TableName: string): Promise<{ Enabled: boolean; AttributeName?: string }> {
  const { TimeToLiveDescription: live } = await aws.dynamodb('DescribeTimeToLive', { TableName });
  return {
    Enabled: live?.TimeToLiveStatus?.startsWith('ENABL') ?? false,
    AttributeName: live?.AttributeName,
  };
}

const expiry: Setting<Table> = {
  properties: ['TimeToLiveSpecification'],
  async apply({ aws, id: TableName, properties }) {
    const { Enabled = false, AttributeName } = properties.TimeToLiveSpecification ?? {};
    const live = await expiryOf(aws, TableName);
    if (Enabled === live.Enabled && (!Enabled || AttributeName === live.AttributeName)) return;
    // DynamoDB refuses another attribute while one is in use, and says why.
    const TimeToLiveSpecification = { Enabled, AttributeName: Enabled ? AttributeName : live.AttributeName };
    await aws.dynamodb('UpdateTimeToLive', { TableName, TimeToLiveSpecification });
  },
  async read({ aws, id, declared }) {
    const live = await expiryOf(aws, id);
    // Once it is off, the attribute's name is forgotten.
    return {
      TimeToLiveSpecification: live.Enabled ? live : { ...declared.TimeToLiveSpecification, Enabled: false },
    };
  },
};

const pointInTimeRecovery: Setting<Table> = {
  properties: ['PointInTimeRecoverySpecification'],
  async apply({ aws, id: TableName, properties, previous, creating }) {
    const { PointInTimeRecoveryEnabled = false, RecoveryPeriodInDays: days } =
      properties.PointInTimeRecoverySpecification ?? {};
    if (creating && !PointInTimeRecoveryEnabled) return;
    const period = days ?? (previous.PointInTimeRecoverySpecification?.RecoveryPeriodInDays && 35);
    const RecoveryPeriodInDays = PointInTimeRecoveryEnabled ? period : undefined;
    await aws.dynamodb('UpdateContinuousBackups', {
      TableName,
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled, RecoveryPeriodInDays },
    });
  },
  async read({ aws, id: TableName }) {
    const { ContinuousBackupsDescription } = await aws.dynamodb('DescribeContinuousBackups', { TableName });
    const { PointInTimeRecoveryStatus, RecoveryPeriodInDays } =
      ContinuousBackupsDescription?.PointInTimeRecoveryDescription ?? {};
    return {
      PointInTimeRecoverySpecification: {
        PointInTimeRecoveryEnabled: PointInTimeRecoveryStatus === 'ENABLED',
        RecoveryPeriodInDays,
      },
    };
  },
};

const insights: Setting<Table> = {
  properties: ['ContributorInsightsSpecification'],
  rare: true,
  async apply({ aws, id: TableName, properties, previous }) {
    const { Enabled, Mode } = properties.ContributorInsightsSpecification ?? {};
    if (!Enabled && !previous.ContributorInsightsSpecification?.Enabled) return;
    await aws.dynamodb('UpdateContributorInsights', {
      TableName,
      ContributorInsightsAction: Enabled ? 'ENABLE' : 'DISABLE',
      ContributorInsightsMode: Enabled ? (Mode ?? 'ACCESSED_AND_THROTTLED_KEYS') : undefined,
    });
  },
  async read({ aws, id: TableName }) {
    const live = await aws.dynamodb('DescribeContributorInsights', { TableName });
    const Enabled = live.ContributorInsightsStatus?.startsWith('ENABL') ?? false;
    return { ContributorInsightsSpecification: { Enabled, Mode: live.ContributorInsightsMode } };
  },
};

/** Insights start in the background, where they can still fail. */
const insightsStarted: Setting<Table> = {
  properties: ['ContributorInsightsSpecification'],
  async apply({ aws, id: TableName, properties }) {
    if (!properties.ContributorInsightsSpecification?.Enabled) return undefined;
    const live = await aws.dynamodb('DescribeContributorInsights', { TableName });
    if (live.ContributorInsightsStatus === 'ENABLING') return 'again';
    if (live.ContributorInsightsStatus !== 'FAILED') return undefined;
    const reason = live.FailureException?.ExceptionDescription ?? 'DynamoDB gave no reason.';
    throw new CallError('NotStabilized', `Contributor Insights could not start: ${reason}`);
  },
};

async function destinationOf(aws: Aws, TableName: string): Promise<KinesisDataStreamDestination | undefined> {
  const { KinesisDataStreamDestinations: all } = await aws.dynamodb('DescribeKinesisStreamingDestination', {
    TableName,
  });
  return all?.find(
    ({ DestinationStatus }) => DestinationStatus !== 'DISABLED' && DestinationStatus !== 'ENABLE_FAILED',
  );
}

const PRECISION = 'ApproximateCreationDateTimePrecision';

const kinesis: Setting<Table> = {
  properties: ['KinesisStreamSpecification'],
  rare: true,
  async apply({ aws, id: TableName, properties: { KinesisStreamSpecification: wanted } }) {
    const live = await destinationOf(aws, TableName);
    if (live && live.DestinationStatus !== 'ACTIVE') return 'again';
    if (live && live.StreamArn !== wanted?.StreamArn) {
      await aws.dynamodb('DisableKinesisStreamingDestination', { TableName, StreamArn: live.StreamArn });
      return 'again';
    }
    if (!wanted) return undefined;
    const stream = { TableName, StreamArn: wanted.StreamArn };
    const settings = { [PRECISION]: wanted[PRECISION] ?? 'MILLISECOND' };
    if (!live)
      await aws.dynamodb('EnableKinesisStreamingDestination', {
        ...stream,
        EnableKinesisStreamingConfiguration: settings,
      });
    else if (settings[PRECISION] !== (live[PRECISION] ?? 'MILLISECOND'))
      await aws.dynamodb('UpdateKinesisStreamingDestination', {
        ...stream,
        UpdateKinesisStreamingConfiguration: settings,
      });
    return undefined;
  },
  async read({ aws, id }) {
    const live = await destinationOf(aws, id);
    return { KinesisStreamSpecification: live && pick(live, ['StreamArn', PRECISION]) };
  },
};

/** Streaming starts in the background, where it can still fail. */
const kinesisStarted: Setting<Table> = {
  properties: ['KinesisStreamSpecification'],
  async apply({ aws, id: TableName, properties: { KinesisStreamSpecification: wanted } }) {
    if (!wanted) return undefined;
    const { KinesisDataStreamDestinations: all = [] } = await aws.dynamodb(
      'DescribeKinesisStreamingDestination',
      { TableName },
    );
    const ours = all.filter(({ StreamArn }) => StreamArn === wanted.StreamArn);
    if (ours.some(({ DestinationStatus }) => DestinationStatus === 'ACTIVE')) return undefined;
    const failed = ours.find(({ DestinationStatus }) => DestinationStatus === 'ENABLE_FAILED');
    if (!failed || ours.some(({ DestinationStatus }) => DestinationStatus?.endsWith('ING'))) return 'again';
    const reason = failed.DestinationStatusDescription ?? 'DynamoDB gave no reason.';
    throw new CallError('NotStabilized', `Streaming to ${wanted.StreamArn} could not start: ${reason}`);
  },
};

const policy: Setting<Table> = {
  properties: ['ResourcePolicy'],
  rare: true,
  async apply(change) {
    const { aws, properties } = change;
    const Policy = documentText(properties.ResourcePolicy?.PolicyDocument);
    if (Policy) await aws.dynamodb('PutResourcePolicy', { ResourceArn: arnOf(change), Policy });
    else await unlessMissing(aws.dynamodb('DeleteResourcePolicy', { ResourceArn: arnOf(change) }), NO_POLICY);
  },
  async read(table) {
    const live = await unlessMissing(
      table.aws.dynamodb('GetResourcePolicy', { ResourceArn: arnOf(table) }),
      NO_POLICY,
    );
    return { ResourcePolicy: live?.Policy ? { PolicyDocument: documentIn(live.Policy) } : undefined };
  },
};

/** What has calls of its own, beside `UpdateTable`. */
export const FEATURES = [
  pointInTimeRecovery,
  insights,
  insightsStarted,
  kinesis,
  kinesisStarted,
  policy,
  expiry,
];
