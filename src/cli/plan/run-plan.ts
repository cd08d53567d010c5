import { setFlagsFromString } from 'node:v8';
import type { Plan } from '../../plan/offline/plan.ts';
import { renderJson } from '../output/json.ts';
import { wantsColour } from '../output/plain.ts';
import { checkAllowances, judge, type Gate } from './gate.ts';
import { loadInputs } from './input/load.ts';
import type { InputOptions } from './input/options.ts';
import { planOf } from './library.ts';
import { renderText } from './output/text.ts';

export interface PlanCommandOptions extends InputOptions, Gate {
  readonly format: 'text' | 'json' | 'markdown' | 'sarif';
}

const EXIT_DANGER = 2;

async function render(plan: Plan, format: PlanCommandOptions['format'], stackName?: string): Promise<string> {
  if (format === 'json') return renderJson(plan);
  if (format === 'markdown') return (await import('./output/markdown.ts')).renderMarkdown(plan, stackName);
  if (format === 'sarif') return (await import('./output/sarif.ts')).renderSarif(plan);
  return renderText(plan, { colour: wantsColour(process.stdout), stackName });
}

export async function runPlan(templates: readonly string[], options: PlanCommandOptions): Promise<void> {
  // A plan is over before optimised code pays for itself, and compiling it takes a fifth of the processor time.
  setFlagsFromString('--no-opt');
  checkAllowances(options);
  const inputs = await loadInputs(templates, options);
  const plan = await planOf(inputs);
  const { passes, unused } = judge(plan, options);
  if (!passes) process.exitCode = EXIT_DANGER;
  process.stdout.write(await render(plan, options.format, inputs.stackName));
  for (const allowance of unused) console.error(`formwork: --allow ${allowance} matches no change.`);
}
