import type { GlobalSecondaryIndex, OnDemandThroughput, UpdateTableInput } from '@aws-sdk/client-dynamodb';
import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../../../template/json.ts';
import { sameValue, type Value } from '../../../../template/value.ts';
import { CallError } from '../../aws.ts';
import type { Change, Setting } from '../shape/definition.ts';
import { unlessEmpty } from '../shape/values.ts';
import { encryptionOf, liveOf, withoutZeroCapacity, type Table } from './model.ts';

type Edit = Omit<UpdateTableInput, 'TableName'> | undefined | false;

/**
 * A table takes one kind of change at a time, and refuses one that changes nothing. So each edit is worked out
 * against the live table, and a `repeated` one is asked again until it finds nothing left to do.
 */
function edit(
  properties: (keyof Table)[],
  next: (change: Change<Table>, live: Table) => Edit,
  { repeated = false } = {},
): Setting<Table> {
  return {
    properties,
    inCreate: true,
    async apply(change) {
      const input = next(change, liveOf(change));
      if (!input) return undefined;
      await change.aws.dynamodb('UpdateTable', { TableName: change.id, ...input });
      return repeated ? 'again' : 'pause';
    },
  };
}

function indexNamed(
  table: Partial<Table>,
  { IndexName }: GlobalSecondaryIndex,
): GlobalSecondaryIndex | undefined {
  return table.GlobalSecondaryIndexes?.find((index) => index.IndexName === IndexName);
}

function limitsOf(given: OnDemandThroughput | undefined): OnDemandThroughput {
  return { MaxReadRequestUnits: -1, MaxWriteRequestUnits: -1, ...given };
}

type Capacity = Pick<Table, 'ProvisionedThroughput' | 'OnDemandThroughput' | 'WarmThroughput'>;

/** Capacity that the template did not touch may be in the hands of auto scaling, and is left alone. */
function needs(
  name: keyof Capacity,
  wanted: Capacity,
  before: Capacity | undefined,
  live: Capacity,
): boolean {
  return !isDeepStrictEqual(wanted[name], before?.[name]) && !isDeepStrictEqual(wanted[name], live[name]);
}

/** What to set on the table, and on each index that it already has. */
function capacityEdit(
  { properties, previous }: Change<Table>,
  live: Table,
  editOf: (wanted: Capacity, before: Capacity | undefined, live: Capacity) => Capacity | undefined,
): Edit {
  const ofTable = editOf(properties, previous, live);
  const ofIndexes = (properties.GlobalSecondaryIndexes ?? []).flatMap((index) => {
    const liveIndex = indexNamed(live, index);
    const capacity = liveIndex && editOf(index, indexNamed(previous, index), liveIndex);
    return capacity ? [{ Update: { IndexName: index.IndexName, ...capacity } }] : [];
  });
  if (!ofTable && ofIndexes.length === 0) return undefined;
  return { ...ofTable, GlobalSecondaryIndexUpdates: unlessEmpty(ofIndexes) };
}

function billingEdit(change: Change<Table>, live: Table): Edit {
  const BillingMode = change.properties.BillingMode ?? 'PROVISIONED';
  // A mode that was switched from outside stays, unless the template changes the mode too.
  const switches =
    BillingMode !== live.BillingMode && BillingMode !== (change.previous.BillingMode ?? 'PROVISIONED');
  if (BillingMode === 'PAY_PER_REQUEST') return switches && { BillingMode };
  const capacity = capacityEdit(change, live, (wanted, before, now) => {
    const { ProvisionedThroughput } = wanted;
    const isNeeded =
      ProvisionedThroughput && (switches || needs('ProvisionedThroughput', wanted, before, now));
    return isNeeded ? { ProvisionedThroughput } : undefined;
  });
  return switches ? { ...capacity, BillingMode } : capacity;
}

function definitionOf({ KeySchema, Projection }: GlobalSecondaryIndex): Value {
  const included = Projection?.NonKeyAttributes?.toSorted() ?? [];
  const keys = KeySchema?.map(({ AttributeName, KeyType }) => `${AttributeName} ${KeyType}`) ?? [];
  return [keys, Projection?.ProjectionType ?? '', included];
}

/** The names of the indexes that an update makes. One that was made from outside is taken as it is, if it fits. */
async function noteNewIndexes(change: Change<Table>): Promise<string[]> {
  const { properties, previous, noted = [] } = change;
  const names = [...(noted as string[])];
  for (const index of properties.GlobalSecondaryIndexes ?? []) {
    const namesake = indexNamed(liveOf(change), index);
    if (!namesake) names.push(index.IndexName ?? '');
    else if (!indexNamed(previous, index) && !sameValue(definitionOf(namesake), definitionOf(index))) {
      const message = `The table already has an index ${index.IndexName}, with other keys or another projection. Give the new one another IndexName.`;
      throw new CallError('AlreadyExists', message);
    }
  }
  return names;
}

function dropIndex({ properties, previous, hasNotes, noted = [] }: Change<Table>, live: Table): Edit {
  const dropped = previous.GlobalSecondaryIndexes?.filter(
    ({ IndexName = '' }) => !hasNotes || (noted as string[]).includes(IndexName),
  ).find((index) => indexNamed(live, index) && !indexNamed(properties, index));
  if (!dropped) return undefined;
  const AttributeDefinitions = properties.AttributeDefinitions?.filter(({ AttributeName }) =>
    live.AttributeDefinitions?.some((each) => each.AttributeName === AttributeName),
  );
  return {
    AttributeDefinitions,
    GlobalSecondaryIndexUpdates: [{ Delete: { IndexName: dropped.IndexName } }],
  };
}

/** The key that an update finds. An alias, or the default key, cannot be told from the ARN that the table shows. */
async function noteKey(change: Change<Table>): Promise<Json | undefined> {
  return change.noted ?? liveOf(change).SSESpecification?.KMSMasterKeyId;
}

function encryptionEdit({ properties, previous, hasNotes, noted }: Change<Table>, live: Table): Edit {
  const wanted = encryptionOf(properties);
  if (!live.SSESpecification?.SSEEnabled) return wanted && { SSESpecification: wanted };
  if (!wanted) return { SSESpecification: { Enabled: false } };
  const { KMSMasterKeyId: liveKey } = live.SSESpecification;
  if (hasNotes && (noted ?? liveKey) === liveKey) return undefined;
  // The table shows its key by ARN, and a template may give the bare id.
  const isInUse =
    [previous.SSESpecification?.KMSMasterKeyId, liveKey].includes(wanted.KMSMasterKeyId) ||
    liveKey?.endsWith(`:key/${wanted.KMSMasterKeyId}`);
  return !isInUse && { SSESpecification: wanted };
}

export const EDITS: readonly Setting<Table>[] = [
  { ...edit(['GlobalSecondaryIndexes'], dropIndex, { repeated: true }), note: noteNewIndexes },
  edit(['BillingMode', 'ProvisionedThroughput', 'GlobalSecondaryIndexes'], billingEdit),
  edit(
    ['OnDemandThroughput', 'GlobalSecondaryIndexes'],
    (change, live) =>
      live.BillingMode === 'PAY_PER_REQUEST' &&
      capacityEdit(change, live, (wanted, before, now) =>
        needs('OnDemandThroughput', wanted, before, now)
          ? { OnDemandThroughput: limitsOf(wanted.OnDemandThroughput) }
          : undefined,
      ),
  ),
  // Warm throughput can only grow, so neither its removal nor a rollback takes it back.
  edit(
    ['WarmThroughput', 'GlobalSecondaryIndexes'],
    (change, live) =>
      !change.rollingBack &&
      capacityEdit(change, live, (wanted, before, now) =>
        wanted.WarmThroughput && needs('WarmThroughput', wanted, before, now)
          ? { WarmThroughput: wanted.WarmThroughput }
          : undefined,
      ),
  ),
  edit(
    ['GlobalSecondaryIndexes', 'AttributeDefinitions'],
    ({ properties: { GlobalSecondaryIndexes, AttributeDefinitions } }, live) => {
      const added = GlobalSecondaryIndexes?.find((index) => !indexNamed(live, index));
      return (
        added && {
          AttributeDefinitions,
          GlobalSecondaryIndexUpdates: [{ Create: withoutZeroCapacity(added) }],
        }
      );
    },
    { repeated: true },
  ),
  // A stream's view is fixed, so the old stream is closed before another is opened.
  edit(
    ['StreamSpecification'],
    ({ properties }, { StreamSpecification: open }) =>
      open &&
      open.StreamViewType !== properties.StreamSpecification?.StreamViewType && {
        StreamSpecification: { StreamEnabled: false },
      },
  ),
  edit(
    ['StreamSpecification'],
    ({ properties: { StreamSpecification: wanted } }, live) =>
      wanted &&
      wanted.StreamViewType !== live.StreamSpecification?.StreamViewType && {
        StreamSpecification: { ...wanted, StreamEnabled: true },
      },
  ),
  { ...edit(['SSESpecification'], encryptionEdit), note: noteKey },
  edit(
    ['TableClass'],
    ({ properties: { TableClass = 'STANDARD' } }, live) => TableClass !== live.TableClass && { TableClass },
  ),
  edit(
    ['DeletionProtectionEnabled'],
    ({ properties: { DeletionProtectionEnabled = false } }, live) =>
      DeletionProtectionEnabled !== live.DeletionProtectionEnabled && { DeletionProtectionEnabled },
  ),
];
