import type { Failed, Made, Progress, Provider } from '../model/provider.ts';

const STACK_SET = 'AWS::CloudFormation::StackSet';
const REGISTRY_AND_HOOKS = /^AWS::CloudFormation::(PublicTypeVersion|Publisher|ChangeSet|GeneratedTemplate)$/;

/** Whether the type switches on a part of CloudFormation that Formwork does not have. */
export function isUnbuilt(type: string): boolean {
  return type === STACK_SET || REGISTRY_AND_HOOKS.test(type);
}

function noted<T extends Made>(progress: Progress<T>): Progress<T> {
  if (progress.status !== 'done') return progress;
  const note =
    'Stack sets are not supported by this version of Formwork: this one is recorded, and deploys no stacks.';
  return { ...progress, result: { ...progress.result, note } };
}

/**
 * A resource that deployed and did nothing would mislead, so these types fail. A stack set
 * acts only on other accounts, so it is let through for the sake of the rest of its template, and says so.
 */
export function unbuiltProvider(cloud: Provider): Provider {
  const refusal = (type: string): Failed => ({
    status: 'failed',
    code: 'InvalidRequest',
    message: `${type} is not supported by this version of Formwork.`,
    verbatim: true,
  });
  return {
    ...cloud,
    create: async (request) =>
      request.type === STACK_SET ? noted(await cloud.create(request)) : refusal(request.type),
    update: async (request) =>
      request.type === STACK_SET ? noted(await cloud.update(request)) : refusal(request.type),
  };
}
