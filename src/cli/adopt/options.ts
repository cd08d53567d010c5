import type { ClientOptions } from '../client/options.ts';
import type { SubmissionOptions } from '../daily/change-set.ts';
import type { FormatOptions } from '../output/terminal.ts';
import type { InputOptions } from '../plan/input/options.ts';

export interface Choice {
  readonly type?: readonly string[];
  readonly id?: readonly string[];
  readonly tag?: readonly string[];
  readonly related?: boolean;
}

export interface AdoptOptions
  extends
    Choice,
    ClientOptions,
    SubmissionOptions,
    FormatOptions,
    Pick<InputOptions, 'parameters' | 'parametersFile'> {
  readonly output?: string;
  readonly overwrite?: boolean;
  /** False with `--no-import`. */
  readonly import: boolean;
  readonly resume?: boolean;
}
