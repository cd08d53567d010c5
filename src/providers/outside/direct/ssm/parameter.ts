import type { PutParameterRequest } from '@aws-sdk/client-ssm';
import { CallError } from '../../aws.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import { pick } from '../shape/values.ts';

const EDITABLE = ['Type', 'Value', 'Description', 'AllowedPattern', 'Tier', 'Policies', 'DataType'] as const;
type Parameter = Pick<PutParameterRequest, (typeof EDITABLE)[number]> & { Name: string };

/** An overwrite keeps what it is not given. There is no way back from the advanced tier. */
const RESETS = { Description: '', AllowedPattern: '', Policies: '[{}]', DataType: 'text' };
const ResourceType = 'Parameter';

class ImageNotAccepted extends CallError {
  constructor(name: string) {
    super(
      'NotStabilized',
      `Parameter Store has not accepted the new Value of ${name}. Check that it names an image which this account can use.`,
    );
  }
}

export const parameter = define<Parameter>({
  applies: ['Name'],
  missing: ['ParameterNotFound', 'InvalidResourceId'],
  recovery: { by: 'name-and-tag', id: ({ properties }) => properties.Name },
  passes: (error) => error instanceof ImageNotAccepted,

  async create({ aws, properties, tags }) {
    await aws.ssm('PutParameter', { ...pick(properties, ['Name', ...EDITABLE]), Tags: tagList(tags) });
    return properties.Name;
  },

  async describe({ aws, id: Name }) {
    const { Parameter } = await aws.ssm('GetParameter', { Name });
    if (!Parameter) return undefined;
    const { Type, Value, DataType = 'text', ARN } = Parameter;
    return { properties: { Name, Type, Value, DataType }, attributes: { Arn: ARN, Type, Value } };
  },

  settings: [
    {
      properties: EDITABLE,
      inCreate: true,
      async apply({ aws, id: Name, properties, previous, changed, rollingBack }) {
        const resets = pick(
          RESETS,
          (Object.keys(RESETS) as (keyof typeof RESETS)[]).filter((name) => changed(name)),
        );
        // To ask for the standard tier again would fail, and a call that names none asks for the account's default.
        const mayBeAdvanced = (previous.Tier ?? 'Standard') !== 'Standard';
        const keepsTier = mayBeAdvanced && changed('Tier') && (rollingBack || !properties.Tier);
        const Tier = keepsTier ? 'Intelligent-Tiering' : properties.Tier;
        await aws.ssm('PutParameter', {
          ...resets,
          ...pick(properties, EDITABLE),
          Tier,
          Name,
          Overwrite: true,
        });
      },
    },
    // An image's id is checked after the call has succeeded, and a bad one leaves the parameter as it was.
    {
      properties: ['Value', 'DataType'],
      inCreate: true,
      async apply({ aws, id: Name, properties: { Value, DataType } }) {
        if (DataType !== 'aws:ec2:image') return;
        const { Parameter: live } = await aws.ssm('GetParameter', { Name });
        if (live?.Value !== Value || live?.DataType !== DataType) throw new ImageNotAccepted(Name);
      },
    },
  ],

  tags: {
    read: async ({ aws, id }) =>
      tagMap((await aws.ssm('ListTagsForResource', { ResourceType, ResourceId: id })).TagList),
    add: ({ aws, id }, tags) =>
      aws.ssm('AddTagsToResource', { ResourceType, ResourceId: id, Tags: tagList(tags) }),
    remove: ({ aws, id }, TagKeys) =>
      aws.ssm('RemoveTagsFromResource', { ResourceType, ResourceId: id, TagKeys }),
  },

  async delete({ aws, id }) {
    await aws.ssm('DeleteParameter', { Name: id });
  },

  async list({ aws }, NextToken) {
    const page = await aws.ssm('DescribeParameters', { MaxResults: 50, NextToken });
    const plain = page.Parameters?.filter(({ Type }) => Type !== 'SecureString') ?? [];
    return { ids: plain.map(({ Name }) => Name), nextToken: page.NextToken };
  },
});
