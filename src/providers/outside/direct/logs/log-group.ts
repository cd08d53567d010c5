import type { LogGroupClass } from '@aws-sdk/client-cloudwatch-logs';
import { arnIn } from '../../../../template/place.ts';
import { CallError, errorName, unlessMissing } from '../../aws.ts';
import type { Target } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { allPages, documentIn, documentText, type Document } from '../shape/values.ts';

interface LogGroup {
  LogGroupName: string;
  LogGroupClass?: LogGroupClass;
  KmsKeyId?: string;
  RetentionInDays?: number;
  DeletionProtectionEnabled?: boolean;
  BearerTokenAuthenticationEnabled?: boolean;
  DataProtectionPolicy?: Document;
  FieldIndexPolicies?: Document[];
}

/** Calls want the ARN without the `:*` that the attribute ends in. */
function arnOf({ place, id }: Target<LogGroup>): string {
  return arnIn(place, 'logs', `log-group:${id}`);
}

export const logGroup = define<LogGroup>({
  applies: ['LogGroupName'],
  missing: ['ResourceNotFoundException'],
  recovery: { by: 'name-and-tag', id: ({ properties }) => properties.LogGroupName },
  // A new key, or its new policy, may not be known to Logs yet.
  passes: (error) =>
    errorName(error) === 'OperationAbortedException' || (/KMS key/i.test(error.message) && 'briefly'),

  async create({ aws, properties, tags }) {
    await aws.logs('CreateLogGroup', {
      logGroupName: properties.LogGroupName,
      logGroupClass: properties.LogGroupClass,
      kmsKeyId: properties.KmsKeyId,
      deletionProtectionEnabled: properties.DeletionProtectionEnabled,
      tags: Object.fromEntries(tags),
    });
    return properties.LogGroupName;
  },

  async describe(target) {
    const { aws, id } = target;
    const [live] = await allPages(async (nextToken) => {
      const page = await aws.logs('DescribeLogGroups', { logGroupNamePrefix: id, nextToken });
      // Groups come in order of name, so ours is on the first page that has any.
      const groups = page.logGroups ?? [];
      return [
        groups.filter(({ logGroupName }) => logGroupName === id),
        groups.length > 0 ? undefined : page.nextToken,
      ];
    });
    if (!live) return undefined;
    return {
      properties: {
        LogGroupName: id,
        LogGroupClass: live.logGroupClass ?? 'STANDARD',
        KmsKeyId: live.kmsKeyId,
        RetentionInDays: live.retentionInDays,
        DeletionProtectionEnabled: live.deletionProtectionEnabled ?? false,
        BearerTokenAuthenticationEnabled: live.bearerTokenAuthenticationEnabled ?? false,
      },
      attributes: { Arn: `${arnOf(target)}:*` },
    };
  },

  settings: [
    {
      properties: ['LogGroupClass'],
      inCreate: true,
      async apply({ properties, found }) {
        if ((properties.LogGroupClass ?? 'STANDARD') !== found.properties.LogGroupClass)
          throw new CallError(
            'NotUpdatable',
            'The LogGroupClass of a log group cannot be changed. Give it a new name.',
          );
      },
    },
    {
      properties: ['RetentionInDays'],
      async apply({ aws, id: logGroupName, properties: { RetentionInDays: retentionInDays } }) {
        if (retentionInDays === undefined) await aws.logs('DeleteRetentionPolicy', { logGroupName });
        else await aws.logs('PutRetentionPolicy', { logGroupName, retentionInDays });
      },
    },
    {
      properties: ['KmsKeyId'],
      inCreate: true,
      async apply({ aws, id: logGroupName, properties: { KmsKeyId: kmsKeyId } }) {
        if (kmsKeyId) await aws.logs('AssociateKmsKey', { logGroupName, kmsKeyId });
        else await aws.logs('DisassociateKmsKey', { logGroupName });
      },
    },
    {
      properties: ['DeletionProtectionEnabled'],
      inCreate: true,
      async apply({ aws, id: logGroupIdentifier, properties, found }) {
        const deletionProtectionEnabled = properties.DeletionProtectionEnabled ?? false;
        if (deletionProtectionEnabled !== found.properties.DeletionProtectionEnabled)
          await aws.logs('PutLogGroupDeletionProtection', { logGroupIdentifier, deletionProtectionEnabled });
      },
    },
    {
      properties: ['BearerTokenAuthenticationEnabled'],
      async apply({ aws, id: logGroupIdentifier, properties, found }) {
        const bearerTokenAuthenticationEnabled = properties.BearerTokenAuthenticationEnabled ?? false;
        if (bearerTokenAuthenticationEnabled !== found.properties.BearerTokenAuthenticationEnabled)
          await aws.logs('PutBearerTokenAuthentication', {
            logGroupIdentifier,
            bearerTokenAuthenticationEnabled,
          });
      },
    },
    {
      properties: ['DataProtectionPolicy'],
      rare: true,
      async apply({ aws, id: logGroupIdentifier, properties }) {
        const policyDocument = documentText(properties.DataProtectionPolicy);
        if (policyDocument) await aws.logs('PutDataProtectionPolicy', { logGroupIdentifier, policyDocument });
        else await unlessMissing(aws.logs('DeleteDataProtectionPolicy', { logGroupIdentifier }));
      },
      async read({ aws, id: logGroupIdentifier }) {
        const { policyDocument } = await aws.logs('GetDataProtectionPolicy', { logGroupIdentifier });
        return { DataProtectionPolicy: documentIn(policyDocument) };
      },
    },
    {
      properties: ['FieldIndexPolicies'],
      rare: true,
      async apply({
        aws,
        id: logGroupIdentifier,
        properties: { FieldIndexPolicies: [policy, another] = [] },
      }) {
        if (another) throw new CallError('InvalidRequest', 'FieldIndexPolicies may hold only one policy.');
        if (policy)
          await aws.logs('PutIndexPolicy', { logGroupIdentifier, policyDocument: documentText(policy) });
        else await unlessMissing(aws.logs('DeleteIndexPolicy', { logGroupIdentifier }));
      },
      async read({ aws, id }) {
        const { indexPolicies = [] } = await aws.logs('DescribeIndexPolicies', { logGroupIdentifiers: [id] });
        const ofGroup = indexPolicies.filter(({ source }) => source !== 'ACCOUNT');
        return { FieldIndexPolicies: ofGroup.map(({ policyDocument }) => documentIn(policyDocument)) };
      },
    },
  ],

  tags: {
    async read(group) {
      const { tags = {} } = await group.aws.logs('ListTagsForResource', { resourceArn: arnOf(group) });
      return new Map(Object.entries(tags));
    },
    add: (group, tags) =>
      group.aws.logs('TagResource', { resourceArn: arnOf(group), tags: Object.fromEntries(tags) }),
    remove: (group, tagKeys) => group.aws.logs('UntagResource', { resourceArn: arnOf(group), tagKeys }),
  },

  async delete({ aws, id }) {
    await aws.logs('DeleteLogGroup', { logGroupName: id });
  },

  async list({ aws }, nextToken) {
    const page = await aws.logs('DescribeLogGroups', { nextToken });
    return { ids: page.logGroups?.map(({ logGroupName }) => logGroupName) ?? [], nextToken: page.nextToken };
  },
});
