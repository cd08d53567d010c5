import type { ReactElement, ReactNode } from 'react';
import { counted } from '../../../src/cli/plan/output/wording.ts';
import type { Failure } from '../../../src/features/stacks/failures.ts';
import { Notice } from '../ui/Notice.tsx';

const WAYS_OUT = new Map([
  ['UPDATE_ROLLBACK_COMPLETE', 'The update was rolled back.'],
  ['ROLLBACK_COMPLETE', 'The creation was rolled back. Delete this stack, and create it again.'],
  [
    'UPDATE_ROLLBACK_FAILED',
    'The rollback is stuck. Remove its cause or skip the resource, and continue it.',
  ],
  ['ROLLBACK_FAILED', 'The rollback is stuck. Remove its cause, and delete the stack.'],
  ['DELETE_FAILED', 'Remove the cause and delete again, or keep what cannot be deleted.'],
  ['CREATE_FAILED', 'What succeeded was kept. Update the stack to try again, or roll it back.'],
  ['UPDATE_FAILED', 'What succeeded was kept. Update the stack to try again, or roll it back.'],
  [
    'UPDATE_COMPLETE',
    'The update succeeded, but this could not be cleaned up. It is listed among the orphans.',
  ],
]);
const MOST_SHOWN = 20;

function Consequence({ logicalId, reason }: Failure): ReactElement {
  return (
    <li className="verbatim">
      {logicalId !== undefined && <strong>{logicalId}: </strong>}
      {reason}
    </li>
  );
}

interface RootCauseProps {
  readonly failures: readonly Failure[];
  /** The stack's, if these are the failures that left it so. */
  readonly status?: string;
}

export function RootCause({ failures: [first, ...others], status = '' }: RootCauseProps): ReactNode {
  if (!first) return null;
  const title = (
    <>
      Root cause{first.logicalId !== undefined && `: ${first.logicalId}`}{' '}
      <span className="cause-type">{first.type}</span>
    </>
  );
  return (
    <Notice tone={status === 'UPDATE_COMPLETE' ? 'warn' : 'danger'} role="alert" title={title}>
      <p className="verbatim">{first.reason}</p>
      {others.length > 0 && (
        <details open={/ROLLBACK_FAILED/.test(status)}>
          <summary>{counted(others.length, 'other failure')}</summary>
          <ul>
            {others.slice(0, MOST_SHOWN).map((failure, at) => (
              <Consequence key={at} {...failure} />
            ))}
          </ul>
        </details>
      )}
      {WAYS_OUT.has(status) && <p className="muted">{WAYS_OUT.get(status)}</p>}
    </Notice>
  );
}
