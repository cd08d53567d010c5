import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import type { RecordedChange } from '../../../src/features/console/review/recorded.ts';
import { ChangeSetHooks } from '../hook-results/HookResults.tsx';
import { addressOf } from '../stack/use-stack.ts';
import { Badge, inWords } from '../ui/Badge.tsx';
import { Diff } from '../ui/Diff.tsx';
import { Notice } from '../ui/Notice.tsx';
import { ACTION_ICONS } from './ChangeCard.tsx';
import { Findings, type ReviewProps } from './Findings.tsx';

function deedOf({ action, replacement }: RecordedChange): string {
  if (replacement === 'True') return 'Replace';
  return replacement === 'Conditional'
    ? 'May replace'
    : inWords(action.replace('SyncWithActual', 'Match actual'));
}

function losesResource({ action, replacement }: RecordedChange): boolean {
  return action === 'Remove' || replacement === 'True' || replacement === 'Conditional';
}

function kindOf(change: RecordedChange): keyof typeof ACTION_ICONS {
  if (change.action === 'Add' || change.action === 'Import') return 'add';
  if (change.action === 'Remove') return 'remove';
  return losesResource(change) ? 'replace' : 'modify';
}

function Closure({ review }: ReviewProps): ReactNode {
  const { executionStatus, status, statusReason, operationId, stack } = review;
  if (operationId !== undefined) {
    return (
      <p>
        It has been executed.{' '}
        <Link href={addressOf(stack, `timeline/${operationId}`)}>See what happened</Link>
      </p>
    );
  }
  if (executionStatus === 'OBSOLETE')
    return <Notice tone="warn" title="The stack has changed since this was made. Make a new change set." />;
  if (status !== 'FAILED') return <Notice tone="busy" role="status" title="Its hooks are running." />;
  return (
    <Notice tone="danger" title="It cannot be executed">
      <p className="verbatim">{statusReason}</p>
    </Notice>
  );
}

/** A change set that cannot be executed has no plan, only what it recorded. */
export function Recorded({ review }: ReviewProps): ReactElement {
  const changes = review.recorded.toSorted(
    (left, right) => Number(losesResource(right)) - Number(losesResource(left)),
  );
  return (
    <section className="plan" aria-label="Recorded changes">
      <Closure review={review} />
      <ChangeSetHooks id={review.id} />
      <Findings review={review} />
      {changes.map((change) => (
        <article key={change.logicalId} className="change" aria-label={change.logicalId}>
          <header>
            <Badge tone={losesResource(change) ? 'warn' : 'neutral'} icon={ACTION_ICONS[kindOf(change)]}>
              {deedOf(change)}
            </Badge>
            <h3>{change.logicalId}</h3>
            <span className="muted">{change.type}</span>
          </header>
          <Diff label={`Properties of ${change.logicalId}`} differences={change.differences} />
        </article>
      ))}
    </section>
  );
}
