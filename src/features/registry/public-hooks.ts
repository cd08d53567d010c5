import { GUARD_HOOK, LAMBDA_HOOK, PLAN_HOOK } from '../../model/hook.ts';
import type { JsonObject } from '../../template/json.ts';

/** A hook that any account can activate. */
export interface PublicHook {
  readonly name: string;
  readonly publisherId: string;
  readonly description: string;
  /** The JSON schema of the `Properties` in its configuration. */
  readonly properties: JsonObject;
}

/** An S3 object whose key matches this pattern, as a URI or with its version. */
function objectAt(keyPattern: string): JsonObject {
  const pattern = `^s3://[^/]+/${keyPattern}$`;
  return {
    type: ['string', 'object'],
    pattern,
    properties: { uri: { type: 'string', pattern }, versionId: { type: 'string' } },
    required: ['uri'],
    additionalProperties: false,
  };
}

const INPUT_PARAMETERS = {
  ...objectAt('.+'),
  type: ['string', 'object', 'array'],
  items: objectAt('.+'),
  maxItems: 10,
};

export const PUBLIC_HOOKS: readonly PublicHook[] = [
  {
    name: GUARD_HOOK,
    publisherId: 'aws-hooks',
    description: 'Evaluates Guard rules that are stored in S3.',
    properties: {
      type: 'object',
      properties: {
        ruleLocation: objectAt(String.raw`.+\.(guard|zip|tar\.gz)`),
        logBucket: { type: 'string' },
        options: {
          type: 'object',
          properties: { inputParams: INPUT_PARAMETERS },
          additionalProperties: false,
        },
      },
      required: ['ruleLocation'],
      additionalProperties: false,
    },
  },
  {
    name: LAMBDA_HOOK,
    publisherId: 'aws-hooks',
    description: 'Asks a Lambda function.',
    properties: {
      type: 'object',
      properties: { LambdaFunction: { type: 'string' } },
      required: ['LambdaFunction'],
    },
  },
  {
    name: PLAN_HOOK,
    publisherId: 'formwork',
    description: 'Stops an update that the plan calls destructive.',
    properties: {
      type: 'object',
      properties: {
        Allow: { type: 'array', items: { type: 'string', pattern: '^([-A-Za-z0-9*?]+:)?[A-Za-z0-9/*?]+$' } },
      },
      additionalProperties: false,
    },
  },
];

export function publicHookNamed(name: string): PublicHook | undefined {
  return PUBLIC_HOOKS.find((hook) => hook.name === name);
}
