import type { JsonObject } from '../../template/json.ts';

/** A hook that any account can activate. */
export interface PublicHook {
  readonly name: string;
  readonly publisherId: string;
  readonly description: string;
  /** The JSON schema of the `Properties` in its configuration. */
  readonly properties: JsonObject;
}

export const PUBLIC_HOOKS: readonly PublicHook[] = [
  {
    name: 'AWS::Hooks::GuardHook',
    publisherId: 'aws-hooks',
    description: 'Evaluates Guard rules that are stored in S3.',
    properties: {
      type: 'object',
      properties: {
        ruleLocation: { type: ['string', 'object'] },
        logBucket: { type: 'string' },
        options: { type: 'object' },
      },
      required: ['ruleLocation'],
    },
  },
  {
    name: 'AWS::Hooks::LambdaHook',
    publisherId: 'aws-hooks',
    description: 'Asks a Lambda function.',
    properties: {
      type: 'object',
      properties: { LambdaFunction: { type: 'string' } },
      required: ['LambdaFunction'],
    },
  },
  {
    name: 'Formwork::Hooks::DestructiveUpdate',
    publisherId: 'formwork',
    description: 'Stops an update that the plan calls destructive.',
    properties: { type: 'object' },
  },
];

export function publicHookNamed(name: string): PublicHook | undefined {
  return PUBLIC_HOOKS.find((hook) => hook.name === name);
}
