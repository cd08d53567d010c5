import type { CreateKeyRequest, Tag } from '@aws-sdk/client-kms';
import { partitionOf, type Place } from '../../../../template/place.ts';
import { unlessMissing, type Aws } from '../../aws.ts';
import type { TagMap } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { MARK } from '../shape/tags.ts';
import { allPages, documentIn, documentText, pick, type Document } from '../shape/values.ts';
import { passesInKms } from './consistency.ts';

const FIXED = ['KeySpec', 'KeyUsage', 'Origin', 'MultiRegion'] as const;
const PolicyName = 'default';

interface Key extends Pick<
  CreateKeyRequest,
  (typeof FIXED)[number] | 'Description' | 'BypassPolicyLockoutSafetyCheck'
> {
  KeyPolicy?: Document;
  Enabled?: boolean;
  EnableKeyRotation?: boolean;
  RotationPeriodInDays?: number;
  PendingWindowInDays?: number;
}

function defaultPolicy({ region, account }: Place): Document {
  const Principal = { AWS: `arn:${partitionOf(region)}:iam::${account}:root` };
  const statement = {
    Sid: 'Enable IAM User Permissions',
    Effect: 'Allow',
    Principal,
    Action: 'kms:*',
    Resource: '*',
  };
  return { Version: '2012-10-17', Id: 'key-default-1', Statement: [statement] };
}

function wireTags(tags: TagMap): Tag[] {
  return [...tags].map(([TagKey, TagValue]) => ({ TagKey, TagValue }));
}

async function tagsOf(aws: Aws, KeyId: string | undefined): Promise<TagMap> {
  const tags = await allPages(async (Marker) => {
    const page = await aws.kms('ListResourceTags', { KeyId, Marker });
    return [page.Tags, page.NextMarker];
  });
  return new Map(tags.map(({ TagKey = '', TagValue = '' }) => [TagKey, TagValue]));
}

export const key = define<Key>({
  applies: [...FIXED, 'BypassPolicyLockoutSafetyCheck', 'PendingWindowInDays'],
  missing: ['NotFoundException'],
  checksEdits: true,
  recovery: {
    by: 'search',
    async find({ aws, token }) {
      const keys = await allPages(async (Marker) => {
        const page = await aws.kms('ListKeys', { Limit: 1000, Marker });
        return [page.Keys, page.NextMarker];
      });
      for (const { KeyId } of keys) {
        // Other people's keys may be closed to us.
        const tags = await unlessMissing(tagsOf(aws, KeyId), 'AccessDeniedException', 'NotFoundException');
        if (tags?.get(MARK) === token) return KeyId;
      }
      return undefined;
    },
  },
  passes: passesInKms,

  async create({ aws, properties, tags }) {
    const input = {
      ...pick(properties, [...FIXED, 'Description', 'BypassPolicyLockoutSafetyCheck']),
      Policy: documentText(properties.KeyPolicy),
      Tags: wireTags(tags),
    };
    return (await aws.kms('CreateKey', input, { once: true })).KeyMetadata?.KeyId;
  },

  async describe({ aws, id: KeyId }) {
    const { KeyMetadata: live } = await aws.kms('DescribeKey', { KeyId });
    if (!live || live.KeyState === 'PendingDeletion' || live.KeyState === 'PendingReplicaDeletion')
      return undefined;
    return {
      properties: { MultiRegion: false, ...pick(live, [...FIXED, 'Description', 'Enabled']) },
      attributes: pick(live, ['Arn', 'KeyId']),
      busy: live.KeyState === 'Creating' || live.KeyState === 'Updating' ? live.KeyState : undefined,
    };
  },

  // Rotation can be set only while a key is enabled, so enabling comes first and disabling last.
  settings: [
    {
      properties: ['Enabled'],
      inCreate: true,
      async apply({ aws, id: KeyId, properties }) {
        if (properties.Enabled !== false) await aws.kms('EnableKey', { KeyId });
      },
    },
    {
      properties: ['Description'],
      inCreate: true,
      async apply({ aws, id: KeyId, properties: { Description = '' } }) {
        await aws.kms('UpdateKeyDescription', { KeyId, Description });
      },
    },
    {
      properties: ['EnableKeyRotation', 'RotationPeriodInDays'],
      async apply({ aws, id: KeyId, properties, previous }) {
        const RotationPeriodInDays =
          properties.RotationPeriodInDays ?? (previous.RotationPeriodInDays && 365);
        if (properties.EnableKeyRotation) await aws.kms('EnableKeyRotation', { KeyId, RotationPeriodInDays });
        else if (previous.EnableKeyRotation) await aws.kms('DisableKeyRotation', { KeyId });
      },
      async read({ aws, id: KeyId }) {
        const status = await unlessMissing(
          aws.kms('GetKeyRotationStatus', { KeyId }),
          'UnsupportedOperationException',
        );
        return { EnableKeyRotation: status?.KeyRotationEnabled ?? false };
      },
    },
    {
      properties: ['Enabled'],
      async apply({ aws, id: KeyId, properties, found }) {
        // A look may not show yet that the key was enabled. One that waits for its material cannot be disabled.
        const mayBeEnabled = found.properties.Enabled || properties.Origin !== 'EXTERNAL';
        if (properties.Enabled === false && mayBeEnabled) await aws.kms('DisableKey', { KeyId });
      },
    },
    {
      properties: ['KeyPolicy'],
      inCreate: true,
      async apply({ aws, place, id: KeyId, properties: { KeyPolicy, BypassPolicyLockoutSafetyCheck } }) {
        const Policy = documentText(KeyPolicy ?? defaultPolicy(place));
        await aws.kms('PutKeyPolicy', { KeyId, PolicyName, Policy, BypassPolicyLockoutSafetyCheck });
      },
      async read({ aws, id: KeyId }) {
        return { KeyPolicy: documentIn((await aws.kms('GetKeyPolicy', { KeyId, PolicyName })).Policy) };
      },
    },
  ],

  tags: {
    read: ({ aws, id }) => tagsOf(aws, id),
    add: ({ aws, id }, tags) => aws.kms('TagResource', { KeyId: id, Tags: wireTags(tags) }),
    remove: ({ aws, id }, TagKeys) => aws.kms('UntagResource', { KeyId: id, TagKeys }),
  },

  async delete({ aws, id: KeyId, declared: { PendingWindowInDays = 30 } }) {
    await aws.kms('ScheduleKeyDeletion', { KeyId, PendingWindowInDays });
  },

  async list({ aws }, Marker) {
    const page = await aws.kms('ListKeys', { Marker });
    return { ids: page.Keys?.map(({ KeyId }) => KeyId) ?? [], nextToken: page.NextMarker };
  },
});
