import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { renderJson } from './json.ts';
import { wantsColour } from './plain.ts';

/** Status 1 is for an error that is thrown: bad input, or a request that was refused. */
export const EXIT = { done: 0, danger: 2, failed: 3 } as const;

export interface FormatOptions {
  readonly format: 'text' | 'json';
}

export interface ConsentOptions {
  readonly yes?: boolean;
}

export type Palette = Record<'bold' | 'dim' | 'red' | 'green' | 'yellow', (text: string) => string>;

export function paletteFor(stream: { readonly isTTY?: boolean }): Palette {
  const style = (on: number, off: number): Palette['bold'] =>
    wantsColour(stream) ? (text) => `\u001B[${on}m${text}\u001B[${off}m` : (text) => text;
  return {
    bold: style(1, 22),
    dim: style(2, 22),
    red: style(31, 39),
    green: style(32, 39),
    yellow: style(33, 39),
  };
}

export function paintStatus(status: string, { red, yellow, green, dim }: Palette): string {
  if (status.endsWith('_FAILED')) return red(status);
  if (status.includes('ROLLBACK')) return yellow(status);
  return status.endsWith('_COMPLETE') ? green(status) : dim(status);
}

/** In UTC, like everything that AWS prints. */
export function shownTime(time: Date | undefined): string {
  return time ? `${time.toISOString().slice(0, 19).replace('T', ' ')}Z` : '';
}

/** Lines with their cells in columns. A cell may be coloured. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

export function printJson(value: object): void {
  process.stdout.write(renderJson(value));
}

/** Where a command talks to a person. With `--format json` that is standard error, so that the output stays JSON. */
export class Terminal {
  readonly palette: Palette;
  readonly stream: NodeJS.WriteStream;

  constructor({ format }: FormatOptions) {
    this.stream = format === 'json' ? process.stderr : process.stdout;
    this.palette = paletteFor(this.stream);
  }

  say(lines: string | readonly string[]): void {
    const all = [lines].flat();
    if (all.length > 0) this.stream.write(`${all.join('\n')}\n`);
  }

  /** Without a terminal nobody can have read the question, so only `--yes` counts. */
  async confirm(question: string, { yes }: ConsentOptions): Promise<boolean> {
    if (yes) return true;
    if (!process.stdin.isTTY) {
      console.error('Nothing was changed: this needs a yes, and there is no terminal to ask on. Add --yes.');
      return false;
    }
    const reader = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await new Promise<string | undefined>((resolve) => {
      // Ctrl-C and Ctrl-D both close it.
      reader.once('close', () => resolve(undefined));
      reader.question(`${question} [y/N] `, resolve);
    });
    reader.close();
    const isYes = /^y(?:es)?$/i.test(answer?.trim() ?? '');
    if (!isYes) console.error(`${answer === undefined ? '\n' : ''}Nothing was changed.`);
    return isYes;
  }
}
