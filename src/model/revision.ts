import type { Blueprint } from '../template/blueprint.ts';
import type { OutsideValues } from '../template/outside.ts';
import type { Parameter } from '../template/parameters.ts';
import type { StackContext } from '../template/pseudo-parameters.ts';
import type { Tag } from './provider.ts';
import type { Row } from './row.ts';

/** The ARNs of the versions of private types and modules, by their names. */
export type TypePins = Readonly<Record<string, string>>;

/** One version of what a stack should be. It never changes: rolling back is pointing at an older one. */
export interface Revision extends Row {
  readonly stack: StackContext;
  readonly description?: string;
  readonly parameters: readonly Parameter[];
  readonly tags: readonly Tag[];
  /** The outside values that were read when the revision was made. */
  readonly outside: OutsideValues;
  /** The versions that were the defaults when it was made. Absent if it uses only AWS's types. */
  readonly types?: TypePins;
  /** Why its template could not be processed. Such a revision has no resources, and deploying it fails at once. */
  readonly failure?: string;
}

/** A revision's template, under the same id. It is kept apart because describe calls do not need its bulk. */
export interface TemplateText extends Row {
  readonly original: string;
  /** JSON, present only if a transform ran or a module was expanded. */
  readonly processed?: string;
}

/** A revision with its template evaluated. */
export interface Deployment {
  readonly revision: Revision;
  readonly blueprint: Blueprint;
}
