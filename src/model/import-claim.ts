import type { Row } from './row.ts';

/**
 * The operation that last set out to import a resource, which the id names. An import has no instance for the
 * resource until it reaches it, so this row's version settles the race between two.
 */
export interface ImportClaim extends Row {
  readonly operationId: string;
}
