import { useMemo } from 'react';
import type { DraftReview } from '../../../src/features/composer/review.ts';
import type { Draft } from '../../../src/features/console/draft-plan.ts';
import { useQuery, type Loaded } from '../api/hooks.ts';
import { useSettled } from './use-settled.ts';

const PAUSE_MS = 300;

/** What is known of the text as it stands. */
export interface Review extends DraftReview {
  readonly isPending: boolean;
  /** Why the server gave no answer. */
  readonly error?: string;
}

/**
 * The server's review of exactly this draft, asked for when the typing pauses and again when a stack changes.
 * An answer for any other text is never returned: an old "safe" would be a wrong one.
 */
export function useReview({ template, stack, parameters }: Draft): Loaded<DraftReview> {
  const values = JSON.stringify(parameters);
  const request = useMemo(
    () => `{"template":${JSON.stringify(template)},"parameters":${values}}`,
    [template, values],
  );
  const settled = useSettled(request, PAUSE_MS);
  const { data, error } = useQuery(
    settled,
    (client) => client.query('reviewDraft', { ...(JSON.parse(settled) as Draft), stack }),
    () => true,
  );
  if (settled !== request) return {};
  return error === undefined ? { data } : { error };
}
