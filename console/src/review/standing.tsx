import type { ReactElement } from 'react';
import { Badge, type Tone } from '../ui/Badge.tsx';

const STANDINGS = new Map<string, readonly [Tone, string]>([
  ['AVAILABLE', ['neutral', 'Awaits review']],
  ['OBSOLETE', ['warn', 'Obsolete']],
  ['EXECUTE_IN_PROGRESS', ['busy', 'Executing']],
  ['EXECUTE_COMPLETE', ['ok', 'Executed']],
  ['EXECUTE_FAILED', ['danger', 'Execution failed']],
]);

interface StandingProps {
  readonly status: string;
  readonly executionStatus: string;
}

/** A change set's two statuses in one. One that can be executed is not green: that is for its plan to say. */
export function StandingBadge({ status, executionStatus }: StandingProps): ReactElement {
  const unavailable =
    status === 'FAILED' ? (['danger', 'Failed'] as const) : (['busy', 'Hooks running'] as const);
  const [tone, words] = STANDINGS.get(executionStatus) ?? unavailable;
  return <Badge tone={tone}>{words}</Badge>;
}
