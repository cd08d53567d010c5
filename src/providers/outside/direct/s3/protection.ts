import type {
  BucketCannedACL,
  BucketVersioningStatus,
  ObjectLockConfiguration,
  OwnershipControls,
  PublicAccessBlockConfiguration,
  ServerSideEncryptionByDefault,
  ServerSideEncryptionRule,
} from '@aws-sdk/client-s3';
import { CallError, unlessMissing, type Aws } from '../../aws.ts';
import { part, safeguard, type BucketSetting } from './part.ts';

type EncryptionRule = Omit<ServerSideEncryptionRule, 'ApplyServerSideEncryptionByDefault'> & {
  ServerSideEncryptionByDefault?: ServerSideEncryptionByDefault;
};

type Encryption = { ServerSideEncryptionConfiguration: EncryptionRule[] };

const S3_MANAGED_KEYS: Encryption = {
  ServerSideEncryptionConfiguration: [
    {
      ServerSideEncryptionByDefault: { SSEAlgorithm: 'AES256' },
      BucketKeyEnabled: false,
      BlockedEncryptionTypes: { EncryptionType: ['SSE-C'] },
    },
  ],
};
const ALL_BLOCKED: PublicAccessBlockConfiguration = {
  BlockPublicAcls: true,
  BlockPublicPolicy: true,
  IgnorePublicAcls: true,
  RestrictPublicBuckets: true,
};
const NO_ACLS: OwnershipControls = { Rules: [{ ObjectOwnership: 'BucketOwnerEnforced' }] };

export const encryption = safeguard('BucketEncryption', S3_MANAGED_KEYS, {
  absent: 'ServerSideEncryptionConfigurationNotFoundError',
  put(aws, Bucket, { ServerSideEncryptionConfiguration: rules }) {
    const Rules = rules.map(({ ServerSideEncryptionByDefault: byDefault, ...rest }) => ({
      ...rest,
      ApplyServerSideEncryptionByDefault: byDefault,
    }));
    return aws.s3('PutBucketEncryption', { Bucket, ServerSideEncryptionConfiguration: { Rules } });
  },
  reset: (aws, Bucket) => aws.s3('DeleteBucketEncryption', { Bucket }),
  async get(aws, Bucket) {
    const { ServerSideEncryptionConfiguration: live } = await aws.s3('GetBucketEncryption', { Bucket });
    const rules = live?.Rules?.map(({ ApplyServerSideEncryptionByDefault: byDefault, ...rest }) => ({
      BucketKeyEnabled: false,
      ...rest,
      ServerSideEncryptionByDefault: byDefault,
    }));
    return rules && { ServerSideEncryptionConfiguration: rules };
  },
});

export const publicAccessBlock = safeguard('PublicAccessBlockConfiguration', ALL_BLOCKED, {
  absent: 'NoSuchPublicAccessBlockConfiguration',
  put(aws, Bucket, given) {
    const off = {
      BlockPublicAcls: false,
      BlockPublicPolicy: false,
      IgnorePublicAcls: false,
      RestrictPublicBuckets: false,
    };
    return aws.s3('PutPublicAccessBlock', { Bucket, PublicAccessBlockConfiguration: { ...off, ...given } });
  },
  reset: (aws, Bucket) => aws.s3('DeletePublicAccessBlock', { Bucket }),
  get: async (aws, Bucket) =>
    (await aws.s3('GetPublicAccessBlock', { Bucket })).PublicAccessBlockConfiguration,
});

export const ownership = safeguard('OwnershipControls', NO_ACLS, {
  absent: 'OwnershipControlsNotFoundError',
  put: (aws, Bucket, OwnershipControls) =>
    aws.s3('PutBucketOwnershipControls', { Bucket, OwnershipControls }),
  reset: (aws, Bucket) => aws.s3('DeleteBucketOwnershipControls', { Bucket }),
  get: async (aws, Bucket) => (await aws.s3('GetBucketOwnershipControls', { Bucket })).OwnershipControls,
});

function cannedAcl(accessControl: unknown): BucketCannedACL {
  const name = typeof accessControl === 'string' ? accessControl : 'Private';
  return name.replace(/\B[A-Z]/g, '-$&').toLowerCase() as BucketCannedACL;
}

/** Comes before `ownership`: ACLs can be turned off only on a private bucket. */
export const closingAcl: BucketSetting = {
  properties: ['AccessControl'],
  inCreate: true,
  async apply({ aws, id: Bucket, properties }) {
    if (cannedAcl(properties.AccessControl) !== 'private') return;
    await unlessMissing(aws.s3('PutBucketAcl', { Bucket, ACL: 'private' }), 'AccessControlListNotSupported');
  },
};

/** Comes after `ownership` and `publicAccessBlock`, which must allow it. */
export const openingAcl: BucketSetting = {
  properties: ['AccessControl'],
  async apply({ aws, id: Bucket, properties }) {
    const ACL = cannedAcl(properties.AccessControl);
    if (ACL !== 'private') await aws.s3('PutBucketAcl', { Bucket, ACL });
  },
};

export const versioning = part<{ Status: BucketVersioningStatus }>('VersioningConfiguration', {
  put: (aws, Bucket, VersioningConfiguration) =>
    aws.s3('PutBucketVersioning', { Bucket, VersioningConfiguration }),
  // A bucket that has had versions can never again be without them.
  async reset(aws, Bucket) {
    const { Status } = await aws.s3('GetBucketVersioning', { Bucket });
    if (Status === 'Enabled')
      await aws.s3('PutBucketVersioning', { Bucket, VersioningConfiguration: { Status: 'Suspended' } });
  },
  async get(aws, Bucket) {
    const { Status } = await aws.s3('GetBucketVersioning', { Bucket });
    return Status && { Status };
  },
});

async function lockOf(aws: Aws, Bucket: string): Promise<ObjectLockConfiguration | undefined> {
  const call = aws.s3('GetObjectLockConfiguration', { Bucket });
  return (await unlessMissing(call, 'ObjectLockConfigurationNotFoundError'))?.ObjectLockConfiguration;
}

export const objectLock: BucketSetting = {
  properties: ['ObjectLockEnabled', 'ObjectLockConfiguration'],
  rare: true,
  async apply({ aws, id: Bucket, properties, previous, creating, rollingBack }) {
    const given = properties.ObjectLockConfiguration as ObjectLockConfiguration | undefined;
    if (previous.ObjectLockEnabled && !properties.ObjectLockEnabled && !rollingBack)
      throw new CallError('NotUpdatable', 'ObjectLockEnabled cannot be turned off once it is on.');
    if (given && !properties.ObjectLockEnabled && !rollingBack)
      throw new CallError('InvalidRequest', 'ObjectLockConfiguration needs ObjectLockEnabled: true.');
    if (!given && creating) return;
    if (!given && !properties.ObjectLockEnabled) {
      // A rollback cannot turn the lock off, but it must end the default retention that the update began.
      const retains = previous.ObjectLockConfiguration && (await lockOf(aws, Bucket))?.Rule;
      if (!retains) return;
    }
    await aws.s3('PutObjectLockConfiguration', {
      Bucket,
      ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled', ...given },
    });
  },
  async read({ aws, id: Bucket }) {
    const live = await lockOf(aws, Bucket);
    return { ObjectLockEnabled: live?.ObjectLockEnabled === 'Enabled', ObjectLockConfiguration: live };
  },
};
