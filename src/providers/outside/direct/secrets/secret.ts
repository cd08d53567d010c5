import type { ReplicaRegionType } from '@aws-sdk/client-secrets-manager';
import { CallError, unlessMissing, type Aws } from '../../aws.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import { pick, unlessEmpty } from '../shape/values.ts';
import { details, type Secret } from './model.ts';
import { secretValue, valueOf } from './value.ts';

async function removeReplicas(
  aws: Aws,
  SecretId: string,
  replicas: readonly ReplicaRegionType[],
): Promise<void> {
  const RemoveReplicaRegions = replicas.flatMap(({ Region }) => Region ?? []);
  if (replicas.length > 0)
    await aws.secrets('RemoveRegionsFromReplication', { SecretId, RemoveReplicaRegions });
}

export const secret = define<Secret>({
  applies: ['Name'],
  missing: ['ResourceNotFoundException'],
  recovery: {
    by: 'name-and-tag',
    id: async ({ aws, properties }) => (await unlessMissing(details(aws, properties.Name)))?.ARN,
  },
  // Even a forced delete frees the name only after a while, and replicas go as slowly.
  passes: ({ message }) => /already scheduled for deletion|still has replica/.test(message),

  async create({ aws, properties, tags, token }) {
    const SecretString = await valueOf(aws, properties);
    const { ARN } = await aws.secrets('CreateSecret', {
      ...pick(properties, ['Name', 'Description', 'KmsKeyId', 'Type']),
      SecretString,
      ClientRequestToken: token,
      Tags: tagList(tags),
    });
    return ARN;
  },

  async describe({ aws, id }) {
    const live = await details(aws, id);
    if (live.DeletedDate) return undefined;
    const replicas = live.ReplicationStatus?.map((replica) => pick(replica, ['Region', 'KmsKeyId']));
    return {
      properties: {
        ...pick(live, ['Name', 'Description', 'KmsKeyId', 'Type']),
        ReplicaRegions: unlessEmpty(replicas),
      },
      attributes: { Id: live.ARN },
      physicalId: live.ARN,
    };
  },

  settings: [
    {
      properties: ['Description', 'KmsKeyId', 'Type'],
      inCreate: true,
      async apply({ aws, id: SecretId, properties, changed, rollingBack }) {
        if (changed('Type') && !properties.Type && !rollingBack)
          throw new CallError('NotUpdatable', "A secret's Type cannot be removed.");
        await aws.secrets('UpdateSecret', {
          SecretId,
          Description: properties.Description ?? '',
          KmsKeyId: changed('KmsKeyId') ? (properties.KmsKeyId ?? '') : undefined,
          Type: properties.Type,
        });
      },
    },
    secretValue,
    {
      properties: ['ReplicaRegions'],
      async apply({ aws, id: SecretId, properties: { ReplicaRegions: wanted = [] }, previous }) {
        const { ReplicationStatus: live = [] } = await details(aws, SecretId);
        const isIn = (replicas: ReplicaRegionType[], { Region }: ReplicaRegionType): boolean =>
          replicas.some((each) => each.Region === Region);
        const outdated = (previous.ReplicaRegions ?? []).filter(
          (old) => !wanted.some(({ Region, KmsKeyId }) => Region === old.Region && KmsKeyId === old.KmsKeyId),
        );
        await removeReplicas(
          aws,
          SecretId,
          outdated.filter((each) => isIn(live, each)),
        );
        const AddReplicaRegions = wanted.filter((each) => !isIn(live, each) || isIn(outdated, each));
        if (AddReplicaRegions.length > 0)
          await aws.secrets('ReplicateSecretToRegions', { SecretId, AddReplicaRegions });
      },
    },
    // Replication goes on in the background, where it can still fail.
    {
      properties: ['ReplicaRegions'],
      async apply({ aws, id, properties: { ReplicaRegions: wanted = [] }, rollingBack }) {
        const { ReplicationStatus = [] } = await details(aws, id);
        const ours = ReplicationStatus.filter(({ Region }) => wanted.some((each) => each.Region === Region));
        const failed = ours.find(({ Status }) => Status === 'Failed');
        if (failed && !rollingBack)
          throw new CallError(
            'InvalidRequest',
            `Replication to ${failed.Region} failed: ${failed.StatusMessage}`,
          );
        return ours.some(({ Status }) => Status === 'InProgress') ? 'again' : undefined;
      },
    },
  ],

  tags: {
    read: async ({ aws, id }) => tagMap((await details(aws, id)).Tags),
    add: ({ aws, id }, tags) => aws.secrets('TagResource', { SecretId: id, Tags: tagList(tags) }),
    remove: ({ aws, id }, TagKeys) => aws.secrets('UntagResource', { SecretId: id, TagKeys }),
  },

  async delete({ aws, id: SecretId, found }) {
    const { ReplicaRegions: replicas = [] } = found.properties as Partial<Secret>;
    await removeReplicas(aws, SecretId, replicas);
    // The secret can go only once it shows none.
    if (replicas.length > 0) return 'again';
    await aws.secrets('DeleteSecret', { SecretId, ForceDeleteWithoutRecovery: true });
    return undefined;
  },

  async list({ aws }, NextToken) {
    const page = await aws.secrets('ListSecrets', { NextToken });
    return { ids: page.SecretList?.map(({ ARN }) => ARN) ?? [], nextToken: page.NextToken };
  },
});
