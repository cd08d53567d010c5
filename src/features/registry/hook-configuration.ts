import type { RegistryType } from '../../model/registry.ts';
import type { JsonObject } from '../../template/json.ts';
import { problemsAgainst } from './json-schema.ts';

const SETTINGS = {
  type: 'object',
  properties: {
    HookInvocationStatus: { enum: ['ENABLED', 'DISABLED'] },
    TargetStacks: { enum: ['ALL', 'NONE'] },
    FailureMode: { enum: ['FAIL', 'WARN'] },
    TargetOperations: {
      type: 'array',
      items: { enum: ['RESOURCE', 'STACK', 'CHANGE_SET', 'CLOUD_CONTROL'] },
    },
    Properties: { type: 'object' },
  },
  required: ['FailureMode'],
};

/** What is wrong with a hook's `HookConfiguration`. Its `Properties` are checked apart, against the hook's schema. */
export function checkHookConfiguration(_type: RegistryType, settings: JsonObject): string[] {
  return problemsAgainst(SETTINGS, settings);
}
