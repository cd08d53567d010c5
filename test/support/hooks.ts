import { onTestFinished } from 'vitest';
import { simulate } from './simulate.ts';

export const ROLE = 'arn:aws:iam::123456789012:role/hooks';
export const PASS = { hookStatus: 'SUCCESS', message: 'fine' };
export const objection = (message = 'no') => ({ hookStatus: 'FAILED', errorCode: 'NonCompliant', message });

export function enabling(settings) {
  const HookConfiguration = { HookInvocationStatus: 'ENABLED', FailureMode: 'FAIL', ...settings };
  return JSON.stringify({ CloudFormationConfiguration: { HookConfiguration } });
}

/** Activates a public hook and enables it. `api` is a simulation's. */
export async function enableHook(api, TypeName, TypeNameAlias, settings) {
  const { Arn } = await api.ActivateType({ Type: 'HOOK', TypeName, TypeNameAlias, ExecutionRoleArn: ROLE });
  await api.SetTypeConfiguration({ TypeArn: Arn, Configuration: enabling(settings) });
  return Arn;
}

/** A simulation whose every Lambda function is `judge`. What it throws is the function's error. */
export function withJudge(judge = (_event): unknown => PASS) {
  const asked = [];
  const invoke = async (_place, _name, event) => {
    asked.push(event);
    try {
      return {
        result: { clientRequestToken: event.clientRequestToken, ...((await judge(event)) as object) },
      };
    } catch (error) {
      return { error: error.message };
    }
  };
  const simulation = simulate({ parts: { functions: { invoke } } });
  onTestFinished(() => simulation.close());
  const enable = (settings = {}, alias = 'Team::Rules::Judge') =>
    enableHook(simulation.api, 'AWS::Hooks::LambdaHook', alias, {
      TargetOperations: ['RESOURCE'],
      Properties: { LambdaFunction: 'judge' },
      ...settings,
    });
  return Object.assign(simulation, {
    asked,
    enable,
    /** What the hook was asked since the last look, as `ACTION LogicalId`. */
    questions: () =>
      asked
        .splice(0)
        .map((each) => `${each.actionInvocationPoint.split('_')[0]} ${each.requestData.targetLogicalId}`),
    results: async (input = {}) => (await simulation.api.ListHookResults(input)).HookResults,
  });
}
