import { useRef, type ReactElement, type ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import type { RecordedChange } from '../../../src/features/console/review/recorded.ts';
import type { ReviewView } from '../../../src/features/console/review/review.ts';
import { heldCommitIn } from '../../../src/model/held-commit.ts';
import type { Plan } from '../../../src/plan/offline/plan.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { ChangeSetHooks } from '../hook-results/HookResults.tsx';
import { idIn } from '../shell/addresses.ts';
import { addressOf, STACKS_CRUMB } from '../stack/use-stack.ts';
import { Badge, inWords } from '../ui/Badge.tsx';
import { Diff } from '../ui/Diff.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, ErrorNotice, Notice } from '../ui/Notice.tsx';
import { Time } from '../ui/Time.tsx';
import { Decision } from './Decision.tsx';
import { HeldNotice } from './HeldNotice.tsx';
import { PlanView } from './PlanView.tsx';
import { StandingBadge } from './standing.tsx';

interface ReviewProps {
  readonly review: ReviewView;
}

function Findings({ review }: ReviewProps): ReactNode {
  return review.findings.map(({ logicalId, mode, reason }, at) => (
    <Notice
      key={at}
      tone={mode === 'FAIL' ? 'danger' : 'warn'}
      title={`Validation ${mode === 'FAIL' ? 'fails' : 'warns of'} ${logicalId}`}
    >
      <p>{reason}</p>
    </Notice>
  ));
}

function PolicyAnswer({ review: { stack }, plan }: ReviewProps & { readonly plan: Plan }): ReactNode {
  const denials = plan.failures.filter(({ code }) => code === 'stack-policy');
  const link = <Link href={addressOf(stack, 'policy')}>stack policy</Link>;
  const names = [...new Set(denials.map(({ logicalId }) => logicalId))].join(', ');
  if (denials.length > 0) {
    const isSure = denials.some(({ certain }) => certain);
    return (
      <p className="policy-answer">
        <Badge tone={isSure ? 'danger' : 'warn'} icon="shield">
          {isSure ? 'Denied' : 'May be denied'}
        </Badge>{' '}
        The {link} stands in the way of {names}.
      </p>
    );
  }
  if (stack.status === 'REVIEW_IN_PROGRESS') return null;
  return (
    <p className="policy-answer">
      <Badge tone="neutral" icon="shield">
        {stack.hasPolicy ? 'Allowed' : 'No policy'}
      </Badge>{' '}
      {stack.hasPolicy ? <>The {link} allows every change below.</> : <>No {link} guards these resources.</>}
    </p>
  );
}

function Planned({ review, plan }: ReviewProps & { readonly plan: Plan }): ReactElement {
  const recorded = new Map(review.recorded.map((change) => [change.logicalId, change.differences]));
  const held = heldCommitIn(review);
  return (
    <PlanView
      plan={plan}
      detailOf={({ logicalId }) => (
        <Diff label={`Properties of ${logicalId}`} differences={recorded.get(logicalId) ?? []} />
      )}
    >
      {held && <HeldNotice held={held}>Executing this change set approves it.</HeldNotice>}
      <PolicyAnswer review={review} plan={plan} />
      <ChangeSetHooks id={review.id} />
      <Findings review={review} />
      {review.parameters.length > 0 && (
        <div className="change">
          <Diff
            label="Parameters"
            titles={['Parameter', 'Before', 'After']}
            differences={review.parameters}
          />
        </div>
      )}
    </PlanView>
  );
}

function deedOf({ action, replacement }: RecordedChange): string {
  if (replacement === 'True') return 'Replace';
  return replacement === 'Conditional'
    ? 'May replace'
    : inWords(action.replace('SyncWithActual', 'Match actual'));
}

function losesResource({ action, replacement }: RecordedChange): boolean {
  return action === 'Remove' || replacement === 'True' || replacement === 'Conditional';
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
function Recorded({ review }: ReviewProps): ReactElement {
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
            <Badge tone={losesResource(change) ? 'warn' : 'neutral'} icon="edit">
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

function titleOf({ type, revertsDrift, stack }: ReviewView): string {
  if (revertsDrift) return `Repair ${stack.name}`;
  return `${type === 'IMPORT' ? 'Import into' : inWords(type)} ${stack.name}`;
}

export default function ReviewPage(): ReactElement {
  const { id: segment = '' } = useParams<{ id?: string }>();
  const { client, session } = useServer();
  const id = idIn(segment, 'changeSet', client.place);
  const isDiscarding = useRef(false);
  const loaded = useQuery(
    id,
    () => client.query('review', { id }),
    // A nested stack's name begins with its root's, and its changes make this obsolete too.
    ({ stackIds }, { stack }) =>
      !isDiscarding.current && stackIds.some((each) => each.includes(`:stack/${stack.name}`)),
  );
  const review = loaded.data;
  if (!review) {
    return (
      <div className="page slim">
        {loaded.error !== undefined && (
          <Heading title="This change set cannot be shown" trail={[STACKS_CRUMB]} />
        )}
        <Awaiting loaded={loaded} />
      </div>
    );
  }
  const { stack, plan, name, description, createdAt } = review;
  const summary = (
    <>
      Change set {name}, made <Time at={createdAt} />. {!(plan && heldCommitIn(review)) && description}
    </>
  );
  return (
    <div className="page slim">
      <Heading
        title={titleOf(review)}
        trail={[STACKS_CRUMB, { label: stack.name, address: addressOf(stack, 'change-sets') }]}
        badges={<StandingBadge {...review} />}
        summary={summary}
      />
      <ErrorNotice error={loaded.error} />
      {plan ? <Planned review={review} plan={plan} /> : <Recorded review={review} />}
      {session.canWrite && review.operationId === undefined && (
        <Decision review={review} onDiscarding={(value) => (isDiscarding.current = value)} />
      )}
    </div>
  );
}
