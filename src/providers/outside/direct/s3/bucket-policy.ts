import type { Json } from '../../../../template/json.ts';
import type { Found } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { hasSameStatements, sharesStatement } from '../shape/statements.ts';
import { documentIn, documentOf, documentText, type Document } from '../shape/values.ts';
import { listBuckets } from './listing.ts';

interface BucketPolicy {
  Bucket: string;
  PolicyDocument: Document;
}

function policyIn({ properties }: Found): Json | undefined {
  return properties.PolicyDocument as Json | undefined;
}

export const bucketPolicy = define<BucketPolicy>({
  applies: ['Bucket'],
  missing: ['NoSuchBucket', 'NoSuchBucketPolicy'],
  recovery: {
    by: 'name',
    id: ({ properties }) => properties.Bucket,
    resembles: ({ properties }, found) =>
      hasSameStatements(policyIn(found), documentOf(properties.PolicyDocument)),
  },
  passes: ({ name, message }) =>
    name === 'OperationAborted' ||
    message.includes('Invalid principal in policy') ||
    // A block that was lifted a moment ago may still be in force.
    (message.includes('BlockPublicPolicy') && 'briefly'),

  async create({ aws, properties: { Bucket, PolicyDocument } }) {
    await aws.s3('PutBucketPolicy', { Bucket, Policy: documentText(PolicyDocument) });
    return Bucket;
  },

  async describe({ aws, id: Bucket }) {
    const { Policy } = await aws.s3('GetBucketPolicy', { Bucket });
    return { properties: { Bucket, PolicyDocument: documentIn(Policy) } };
  },

  settings: [
    {
      properties: ['PolicyDocument'],
      inCreate: true,
      async apply({ aws, id: Bucket, properties }) {
        await aws.s3('PutBucketPolicy', { Bucket, Policy: documentText(properties.PolicyDocument) });
      },
    },
  ],

  async delete({ aws, id: Bucket, found, declared: { PolicyDocument } }) {
    if (PolicyDocument !== undefined && !sharesStatement(policyIn(found), documentOf(PolicyDocument)))
      return { left: `Another policy has taken its place on ${Bucket}, and stays.` };
    await aws.s3('DeleteBucketPolicy', { Bucket });
    return undefined;
  },

  list: listBuckets,
});
