import type { BucketLocationConstraint } from '@aws-sdk/client-s3';
import { awsCatalog } from '../../../../catalog/catalog.ts';
import { CallError, httpStatus, unlessMissing } from '../../aws.ts';
import type { Patience, Reading, TagMap, Target } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import { pick } from '../shape/values.ts';
import { lifecycle } from './lifecycle.ts';
import { listBuckets } from './listing.ts';
import { notifications } from './notifications.ts';
import {
  closingAcl,
  encryption,
  objectLock,
  openingAcl,
  ownership,
  publicAccessBlock,
  versioning,
} from './protection.ts';
import { endingReplication, replication } from './replication.ts';
import { inventories, metrics, tiering } from './reports.ts';
import { acceleration, cors, logging, website } from './serving.ts';

type Bucket = Record<string, unknown> & { BucketName: string; ObjectLockEnabled?: boolean };

/** No call gives these: they follow from the name and the region. */
function attributesOf({ place, id }: Target<Bucket>): Reading {
  const request = { place, properties: { BucketName: id }, random: () => 0, now: 0 };
  const attributes = awsCatalog('AWS::S3::Bucket')?.identify(request).attributes ?? {};
  return pick(attributes, ['Arn', 'DomainName', 'DualStackDomainName', 'RegionalDomainName', 'WebsiteURL']);
}

async function tagsOf({ aws, id }: Target<Bucket>): Promise<TagMap> {
  return tagMap((await unlessMissing(aws.s3('GetBucketTagging', { Bucket: id }), 'NoSuchTagSet'))?.TagSet);
}

/** A bucket's tags are written all at once, so those of others are written back. */
async function editTags(target: Target<Bucket>, added: TagMap, removed: readonly string[]): Promise<unknown> {
  const { aws, id: Bucket } = target;
  const kept = [...(await tagsOf(target))].filter(([key]) => !removed.includes(key));
  const tags = new Map([...kept, ...added]);
  if (tags.size === 0) return aws.s3('DeleteBucketTagging', { Bucket });
  return aws.s3('PutBucketTagging', { Bucket, Tagging: { TagSet: tagList(tags) } });
}

/** What S3 says while a destination's new policy, or a setting of the call before, is not yet in force. */
const NOT_IN_FORCE =
  /Unable to validate the following destination|Versioning must be 'Enabled'|BlockPublicAcls/;

function passes({ name, message }: Error): boolean | Patience {
  if (name === 'OperationAborted') return true;
  const isEarly = ['InvalidBucketState', 'AccessControlListNotSupported'].includes(name);
  return (isEarly || NOT_IN_FORCE.test(message)) && 'briefly';
}

export const bucket = define<Bucket>({
  applies: ['BucketName'],
  except: ['ObjectLockConfiguration.Rule.DefaultRetention.DefaultEventHold'],
  missing: ['NotFound', 'NoSuchBucket'],
  recovery: {
    by: 'name',
    async id({ aws, properties: { BucketName } }) {
      try {
        await aws.s3('HeadBucket', { Bucket: BucketName });
        return BucketName;
      } catch (error) {
        const status = httpStatus(error);
        if (status === 404) return undefined;
        if (status === 301)
          throw new CallError('AlreadyExists', `${BucketName} already exists in another region.`);
        if (status !== 403) throw error;
        // In us-east-1, creating a bucket that the account has succeeds, so a doubt must not be settled by trying.
        throw new CallError('AlreadyExists', `${BucketName} already exists, and access to it is denied.`);
      }
    },
  },
  passes,

  async create({ aws, place: { region }, properties }) {
    const LocationConstraint = region as BucketLocationConstraint;
    await aws.s3('CreateBucket', {
      Bucket: properties.BucketName,
      CreateBucketConfiguration: region === 'us-east-1' ? undefined : { LocationConstraint },
      ObjectLockEnabledForBucket: properties.ObjectLockEnabled || undefined,
    });
    return properties.BucketName;
  },

  async describe(target) {
    await target.aws.s3('HeadBucket', { Bucket: target.id });
    return { properties: { BucketName: target.id }, attributes: attributesOf(target) };
  },

  settings: [
    encryption,
    publicAccessBlock,
    closingAcl,
    ownership,
    openingAcl,
    endingReplication,
    versioning,
    objectLock,
    replication,
    lifecycle,
    acceleration,
    cors,
    website,
    logging,
    notifications,
    metrics,
    tiering,
    inventories,
  ],

  tags: {
    read: tagsOf,
    add: editTags,
    remove: (target, keys) => editTags(target, new Map(), keys),
  },

  async delete({ aws, id }) {
    await aws.s3('DeleteBucket', { Bucket: id });
  },

  list: listBuckets,
});
