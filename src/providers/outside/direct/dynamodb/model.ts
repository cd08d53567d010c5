import type {
  ContributorInsightsMode,
  CreateTableInput,
  EnableKinesisStreamingConfiguration,
  GlobalSecondaryIndex,
  PointInTimeRecoverySpecification,
  SSESpecification,
  StreamViewType,
  TableDescription,
} from '@aws-sdk/client-dynamodb';
import type { Existing, Found } from '../shape/definition.ts';
import { pick, unlessEmpty, type Document } from '../shape/values.ts';

/** What a template and `CreateTable` write alike. */
export const PLAIN = [
  'AttributeDefinitions',
  'KeySchema',
  'LocalSecondaryIndexes',
  'BillingMode',
  'TableClass',
  'DeletionProtectionEnabled',
  'ProvisionedThroughput',
  'OnDemandThroughput',
  'WarmThroughput',
] as const;

export interface Table extends Pick<CreateTableInput, (typeof PLAIN)[number]> {
  TableName: string;
  GlobalSecondaryIndexes?: GlobalSecondaryIndex[];
  SSESpecification?: Omit<SSESpecification, 'Enabled'> & { SSEEnabled: boolean };
  StreamSpecification?: { StreamViewType: StreamViewType };
  TimeToLiveSpecification?: { AttributeName?: string; Enabled: boolean };
  PointInTimeRecoverySpecification?: Partial<PointInTimeRecoverySpecification>;
  ContributorInsightsSpecification?: { Enabled: boolean; Mode?: ContributorInsightsMode };
  KinesisStreamSpecification?: EnableKinesisStreamingConfiguration & { StreamArn: string };
  ResourcePolicy?: { PolicyDocument: Document };
}

export function liveOf({ found }: Existing<Table>): Table {
  return found.properties as unknown as Table;
}

export function encryptionOf({ SSESpecification: given }: Table): SSESpecification | undefined {
  return given?.SSEEnabled
    ? { Enabled: true, SSEType: given.SSEType ?? 'KMS', KMSMasterKeyId: given.KMSMasterKeyId }
    : undefined;
}

/** An on-demand table reports no capacity as zero, and some templates declare it so. */
export function withoutZeroCapacity<Holder extends Pick<Table, 'ProvisionedThroughput'>>(
  holder: Holder,
): Holder {
  const { ReadCapacityUnits, WriteCapacityUnits } = holder.ProvisionedThroughput ?? {};
  return ReadCapacityUnits || WriteCapacityUnits ? holder : { ...holder, ProvisionedThroughput: undefined };
}

function capacityOf(
  live: Pick<TableDescription, 'ProvisionedThroughput' | 'OnDemandThroughput'> & {
    WarmThroughput?: Table['WarmThroughput'];
  },
): object {
  const { ProvisionedThroughput: provisioned, WarmThroughput: warm } = live;
  return {
    ProvisionedThroughput: provisioned && pick(provisioned, ['ReadCapacityUnits', 'WriteCapacityUnits']),
    OnDemandThroughput: live.OnDemandThroughput,
    WarmThroughput: warm && pick(warm, ['ReadUnitsPerSecond', 'WriteUnitsPerSecond']),
  };
}

function busyWith({
  TableStatus,
  GlobalSecondaryIndexes = [],
  SSEDescription,
  WarmThroughput,
}: TableDescription): string | undefined {
  if (TableStatus?.endsWith('ING')) return TableStatus;
  const index = GlobalSecondaryIndexes.find(({ IndexStatus }) => IndexStatus?.endsWith('ING'));
  if (index) return `${index.IndexStatus} the index ${index.IndexName}`;
  if (
    [{ WarmThroughput }, ...GlobalSecondaryIndexes].some((each) => each.WarmThroughput?.Status === 'UPDATING')
  )
    return 'UPDATING its warm throughput';
  return SSEDescription?.Status?.endsWith('ING') ? `${SSEDescription.Status} its encryption` : undefined;
}

export function foundIn(live: TableDescription): Found {
  const { SSEDescription: encryption, StreamSpecification: stream } = live;
  const shapeOf = ['IndexName', 'KeySchema', 'Projection'] as const;
  return {
    properties: {
      ...pick(live, ['TableName', 'AttributeDefinitions', 'KeySchema']),
      ...capacityOf(live),
      BillingMode: live.BillingModeSummary?.BillingMode ?? 'PROVISIONED',
      TableClass: live.TableClassSummary?.TableClass ?? 'STANDARD',
      DeletionProtectionEnabled: live.DeletionProtectionEnabled ?? false,
      LocalSecondaryIndexes: unlessEmpty(live.LocalSecondaryIndexes)?.map((index) => pick(index, shapeOf)),
      GlobalSecondaryIndexes: unlessEmpty(live.GlobalSecondaryIndexes)?.map((index) => ({
        ...pick(index, shapeOf),
        ...capacityOf(index),
      })),
      StreamSpecification: stream?.StreamEnabled ? { StreamViewType: stream.StreamViewType } : undefined,
      SSESpecification: {
        SSEEnabled: encryption?.Status === 'ENABLED' || encryption?.Status === 'UPDATING',
        SSEType: encryption?.SSEType,
        KMSMasterKeyId: encryption?.KMSMasterKeyArn,
      },
    },
    attributes: { Arn: live.TableArn, StreamArn: stream?.StreamEnabled ? live.LatestStreamArn : undefined },
    busy: busyWith(live),
    createdAt: live.CreationDateTime?.getTime(),
  };
}
