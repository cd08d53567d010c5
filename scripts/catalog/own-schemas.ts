import type { ResourceSchema } from '../../src/catalog/inference/schema.ts';

/** Types that CloudFormation runs itself, whose published schemas do not say what it accepts. */
export const OWN_SCHEMAS: readonly ResourceSchema[] = [
  {
    typeName: 'AWS::CDK::Metadata',
    properties: { Analytics: { type: 'string' }, Modules: { type: 'string' } },
    additionalProperties: true,
    conditionalCreateOnlyProperties: ['/properties/Analytics', '/properties/Modules'],
  },
  {
    typeName: 'AWS::CloudFormation::CustomResource',
    properties: { ServiceToken: { type: 'string' }, ServiceTimeout: { type: ['string', 'integer'] } },
    required: ['ServiceToken'],
    additionalProperties: true,
    // The handler may answer any update with a new physical id.
    conditionalCreateOnlyProperties: ['/properties/*'],
  },
];
