import type { PlanInputs } from '../../plan/offline/inputs.ts';
import { makePlan } from '../../plan/offline/make-plan.ts';
import type { Plan } from '../../plan/offline/plan.ts';
import { loadInputs } from './input/load.ts';
import { withTools } from './tools.ts';

export interface PlanOptions {
  /** The path of a template or a `cdk.out` folder, or a template's text. */
  readonly before: string | { readonly body: string };
  readonly after: string | { readonly body: string };
  /** For both sides. They win over `parametersFile`. */
  readonly parameters?: Readonly<Record<string, string>>;
  /** The values that were different in `before`. */
  readonly beforeParameters?: Readonly<Record<string, string>>;
  readonly parametersFile?: string;
  /** The path of a stack policy. */
  readonly stackPolicy?: string;
  /** The path of a folder of modules and private resource schemas, for both sides. */
  readonly types?: string;
  /** The value of `AWS::StackName`. It also picks a stack in a `cdk.out` folder. */
  readonly stackName?: string;
  readonly account?: string;
  /** Default: `AWS_REGION`, else `us-east-1`. */
  readonly region?: string;
}

function pairsOf(values: Readonly<Record<string, string>> = {}): string[] {
  return Object.entries(values).map(([key, value]) => `${key}=${value}`);
}

export async function inputsOf(options: PlanOptions): Promise<PlanInputs> {
  const { before, after, parametersFile, stackPolicy, stackName, account, region } = options;
  if (!before || !after) throw new Error('Give both `before` and `after`, each as a path or as { body }.');
  const [parameters, beforeParameters] = [pairsOf(options.parameters), pairsOf(options.beforeParameters)];
  return loadInputs([before, after], {
    parameters,
    beforeParameters,
    parametersFile,
    types: options.types,
    stackPolicy,
    stackName,
    account,
    region,
  });
}

export function planOf(inputs: PlanInputs): Promise<Plan> {
  return withTools((tools) => makePlan(inputs, tools));
}

/**
 * Says, offline, what an update will replace, interrupt or destroy, and whether it will fail. It rejects with an
 * error that names the file and the line if the input cannot be used.
 *
 *     const { verdict } = await plan({ before: 'deployed.yaml', after: 'template.yaml' });
 */
export async function plan(options: PlanOptions): Promise<Plan> {
  return planOf(await inputsOf(options));
}
