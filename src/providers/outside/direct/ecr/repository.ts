import type {
  EncryptionType,
  ImageTagMutability,
  ImageTagMutabilityExclusionFilter,
} from '@aws-sdk/client-ecr';
import { unlessMissing } from '../../aws.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import { arnOf, documentIn, documentText, unlessEmpty, type Document } from '../shape/values.ts';

interface Repository {
  RepositoryName: string;
  EmptyOnDelete?: boolean;
  EncryptionConfiguration?: { EncryptionType: EncryptionType; KmsKey?: string };
  ImageScanningConfiguration?: { ScanOnPush?: boolean };
  ImageTagMutability?: ImageTagMutability;
  ImageTagMutabilityExclusionFilters?: {
    ImageTagMutabilityExclusionFilterType: 'WILDCARD';
    ImageTagMutabilityExclusionFilterValue: string;
  }[];
  LifecyclePolicy?: { LifecyclePolicyText?: string; RegistryId?: string };
  RepositoryPolicyText?: Document;
}

const NO_LIFECYCLE = 'LifecyclePolicyNotFoundException';
const NO_POLICY = 'RepositoryPolicyNotFoundException';

function filtersOf(repository: Repository): ImageTagMutabilityExclusionFilter[] | undefined {
  return unlessEmpty(repository.ImageTagMutabilityExclusionFilters)?.map((each) => ({
    filterType: each.ImageTagMutabilityExclusionFilterType,
    filter: each.ImageTagMutabilityExclusionFilterValue,
  }));
}

export const repository = define<Repository>({
  applies: ['RepositoryName', 'EmptyOnDelete', 'EncryptionConfiguration'],
  missing: ['RepositoryNotFoundException'],
  recovery: { by: 'name-and-tag', id: ({ properties }) => properties.RepositoryName },
  // This is also how ECR words it when it does not yet know a new principal.
  passes: ({ message }) => message.includes('Invalid repository policy provided') && 'briefly',

  async create({ aws, properties, tags }) {
    const { EncryptionConfiguration: encryption, ImageScanningConfiguration: scanning } = properties;
    await aws.ecr('CreateRepository', {
      repositoryName: properties.RepositoryName,
      encryptionConfiguration: encryption && {
        encryptionType: encryption.EncryptionType,
        kmsKey: encryption.KmsKey,
      },
      imageScanningConfiguration: scanning && { scanOnPush: scanning.ScanOnPush ?? false },
      imageTagMutability: properties.ImageTagMutability,
      imageTagMutabilityExclusionFilters: filtersOf(properties),
      tags: tagList(tags),
    });
    return properties.RepositoryName;
  },

  async describe({ aws, id }) {
    const { repositories: [live] = [] } = await aws.ecr('DescribeRepositories', { repositoryNames: [id] });
    if (!live) return undefined;
    const { encryptionConfiguration: encryption } = live;
    return {
      properties: {
        RepositoryName: id,
        EncryptionConfiguration: encryption && {
          EncryptionType: encryption.encryptionType,
          KmsKey: encryption.kmsKey,
        },
        ImageScanningConfiguration: { ScanOnPush: live.imageScanningConfiguration?.scanOnPush ?? false },
        ImageTagMutability: live.imageTagMutability,
        ImageTagMutabilityExclusionFilters: unlessEmpty(live.imageTagMutabilityExclusionFilters)?.map(
          (each) => ({
            ImageTagMutabilityExclusionFilterType: each.filterType,
            ImageTagMutabilityExclusionFilterValue: each.filter,
          }),
        ),
      },
      attributes: { Arn: live.repositoryArn, RepositoryUri: live.repositoryUri },
    };
  },

  settings: [
    {
      properties: ['ImageScanningConfiguration'],
      inCreate: true,
      async apply({ aws, id: repositoryName, properties }) {
        const imageScanningConfiguration = {
          scanOnPush: properties.ImageScanningConfiguration?.ScanOnPush ?? false,
        };
        await aws.ecr('PutImageScanningConfiguration', { repositoryName, imageScanningConfiguration });
      },
    },
    {
      properties: ['ImageTagMutability', 'ImageTagMutabilityExclusionFilters'],
      inCreate: true,
      async apply({ aws, id: repositoryName, properties }) {
        await aws.ecr('PutImageTagMutability', {
          repositoryName,
          imageTagMutability: properties.ImageTagMutability ?? 'MUTABLE',
          imageTagMutabilityExclusionFilters: filtersOf(properties),
        });
      },
    },
    {
      properties: ['LifecyclePolicy'],
      async apply({ aws, id: repositoryName, properties }) {
        const { LifecyclePolicyText: lifecyclePolicyText, RegistryId: registryId } =
          properties.LifecyclePolicy ?? {};
        if (lifecyclePolicyText)
          await aws.ecr('PutLifecyclePolicy', { repositoryName, registryId, lifecyclePolicyText });
        else await unlessMissing(aws.ecr('DeleteLifecyclePolicy', { repositoryName }), NO_LIFECYCLE);
      },
      async read({ aws, id: repositoryName }) {
        const live = await unlessMissing(aws.ecr('GetLifecyclePolicy', { repositoryName }), NO_LIFECYCLE);
        return {
          LifecyclePolicy: live && {
            LifecyclePolicyText: live.lifecyclePolicyText,
            RegistryId: live.registryId,
          },
        };
      },
    },
    {
      properties: ['RepositoryPolicyText'],
      async apply({ aws, id: repositoryName, properties }) {
        const policyText = documentText(properties.RepositoryPolicyText);
        if (policyText) await aws.ecr('SetRepositoryPolicy', { repositoryName, policyText });
        else await unlessMissing(aws.ecr('DeleteRepositoryPolicy', { repositoryName }), NO_POLICY);
      },
      async read({ aws, id: repositoryName }) {
        const live = await unlessMissing(aws.ecr('GetRepositoryPolicy', { repositoryName }), NO_POLICY);
        return { RepositoryPolicyText: documentIn(live?.policyText) };
      },
    },
  ],

  tags: {
    read: async (it) => tagMap((await it.aws.ecr('ListTagsForResource', { resourceArn: arnOf(it) })).tags),
    add: (it, tags) => it.aws.ecr('TagResource', { resourceArn: arnOf(it), tags: tagList(tags) }),
    remove: (it, tagKeys) => it.aws.ecr('UntagResource', { resourceArn: arnOf(it), tagKeys }),
  },

  async delete({ aws, id: repositoryName, declared }) {
    await aws.ecr('DeleteRepository', { repositoryName, force: declared.EmptyOnDelete === true });
  },

  async list({ aws }, nextToken) {
    const page = await aws.ecr('DescribeRepositories', { nextToken });
    return {
      ids: page.repositories?.map(({ repositoryName }) => repositoryName) ?? [],
      nextToken: page.nextToken,
    };
  },
});
