import type { Rehearsal } from '../../features/rehearsal/report.ts';
import { EXIT, paletteFor, printJson, type FormatOptions } from '../output/terminal.ts';
import { loadInputs } from '../plan/input/load.ts';
import type { InputOptions } from '../plan/input/options.ts';
import { parsePairs } from '../plan/input/parameters.ts';
import { rehearsalOf } from './run.ts';
import { renderRehearsal } from './text.ts';

export interface RehearseCommandOptions extends InputOptions, FormatOptions {
  readonly outside?: readonly string[];
  readonly everyStep?: boolean;
}

const DANGEROUS: readonly Rehearsal['verdict'][] = ['irreversible', 'rollback-fails', 'will-fail'];

export async function rehearseCommand(templates: string[], options: RehearseCommandOptions): Promise<number> {
  const manner = {
    outside: parsePairs(options.outside ?? [], '--outside'),
    everyStep: options.everyStep ?? false,
  };
  const rehearsal = await rehearsalOf(await loadInputs(templates, options), manner);
  if (options.format === 'json') printJson(rehearsal);
  else process.stdout.write(renderRehearsal(rehearsal, paletteFor(process.stdout)));
  return DANGEROUS.includes(rehearsal.verdict) ? EXIT.danger : EXIT.done;
}
