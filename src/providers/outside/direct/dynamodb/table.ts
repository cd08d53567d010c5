import { CallError, errorName, failureOf } from '../../aws.ts';
import type { Patience } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import { allPages, arnOf, pick, unlessEmpty } from '../shape/values.ts';
import { EDITS } from './edits.ts';
import { FEATURES } from './features.ts';
import { encryptionOf, foundIn, PLAIN, withoutZeroCapacity, type Table } from './model.ts';

/** An account may tag five times a second, and is told so with the error that other calls use for a quota. */
class TaggedTooOften extends CallError {}

function explainRate(error: unknown): never {
  throw errorName(error) === 'LimitExceededException'
    ? new TaggedTooOften('Throttling', failureOf(error).message)
    : error;
}

function passes(error: Error): boolean | Patience {
  const { name, message } = error;
  // Time to live takes one change an hour, so the rollback of a change has to wait.
  if (/Time to live has been modified multiple times/i.test(message)) return 'hourly';
  // Tables with indexes are made only so many at a time.
  if (name === 'LimitExceededException') return /simultaneous|concurrent/i.test(message) && 'slowly';
  if (message.includes('Invalid principal in policy document')) return 'briefly';
  if (name === 'ResourceInUseException') return !message.includes('already exists');
  return name === 'ContinuousBackupsUnavailableException' || error instanceof TaggedTooOften;
}

export const table = define<Table>({
  applies: ['TableName', 'KeySchema', 'LocalSecondaryIndexes'],
  except: [
    'GlobalSecondaryIndexes.ContributorInsightsSpecification',
    'StreamSpecification.ResourcePolicy',
    'StreamSpecification.Tags',
  ],
  missing: ['ResourceNotFoundException', 'TableNotFoundException'],
  recovery: { by: 'name-and-tag', id: ({ properties }) => properties.TableName },
  settles: true,
  checksEdits: true,
  // Filling a new index of a large table takes hours.
  timeoutMinutes: 24 * 60,
  passes,

  async create({ aws, properties, tags }) {
    const { TableName, StreamSpecification: stream } = properties;
    await aws.dynamodb('CreateTable', {
      ...withoutZeroCapacity(pick(properties, PLAIN)),
      TableName,
      LocalSecondaryIndexes: unlessEmpty(properties.LocalSecondaryIndexes),
      GlobalSecondaryIndexes: unlessEmpty(properties.GlobalSecondaryIndexes)?.map(withoutZeroCapacity),
      StreamSpecification: stream && { ...stream, StreamEnabled: true },
      SSESpecification: encryptionOf(properties),
      Tags: tagList(tags),
    });
    return TableName;
  },

  async describe({ aws, id: TableName }) {
    const { Table: live } = await aws.dynamodb('DescribeTable', { TableName });
    return live && foundIn(live);
  },

  settings: [...EDITS, ...FEATURES],

  tags: {
    async read(it) {
      const tags = await allPages(async (NextToken) => {
        const page = await it.aws.dynamodb('ListTagsOfResource', { ResourceArn: arnOf(it), NextToken });
        return [page.Tags, page.NextToken];
      });
      return tagMap(tags);
    },
    add: (it, tags) =>
      it.aws.dynamodb('TagResource', { ResourceArn: arnOf(it), Tags: tagList(tags) }).catch(explainRate),
    remove: (it, TagKeys) =>
      it.aws.dynamodb('UntagResource', { ResourceArn: arnOf(it), TagKeys }).catch(explainRate),
  },

  async delete({ aws, id: TableName, found }) {
    if (found.busy) return 'again';
    await aws.dynamodb('DeleteTable', { TableName });
    return undefined;
  },

  async list({ aws }, ExclusiveStartTableName) {
    const page = await aws.dynamodb('ListTables', { ExclusiveStartTableName });
    return { ids: page.TableNames ?? [], nextToken: page.LastEvaluatedTableName };
  },
});
