import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import { heldCommitIn } from '../../../src/model/held-commit.ts';
import type { Plan } from '../../../src/plan/offline/plan.ts';
import { ChangeSetHooks } from '../hook-results/HookResults.tsx';
import { addressOf } from '../stack/use-stack.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { Diff } from '../ui/Diff.tsx';
import { Findings, type ReviewProps } from './Findings.tsx';
import { HeldNotice } from './HeldNotice.tsx';
import { PlanView } from './PlanView.tsx';

interface PlannedProps extends ReviewProps {
  readonly plan: Plan;
}

interface AnswerProps {
  readonly tone?: Tone;
  readonly verdict: string;
  readonly children: ReactNode;
}

function Answer({ tone = 'neutral', verdict, children }: AnswerProps): ReactElement {
  return (
    <p className="policy-answer">
      <Badge tone={tone} icon="shield">
        {verdict}
      </Badge>{' '}
      {children}
    </p>
  );
}

function PolicyAnswer({ review: { stack }, plan }: PlannedProps): ReactNode {
  const denials = plan.failures.filter(({ code }) => code === 'stack-policy');
  const link = <Link href={addressOf(stack, 'policy')}>stack policy</Link>;
  const names = [...new Set(denials.map(({ logicalId }) => logicalId))].join(', ');
  if (denials.length > 0) {
    const isSure = denials.some(({ certain }) => certain);
    return (
      <Answer tone={isSure ? 'danger' : 'warn'} verdict={isSure ? 'Denied' : 'May be denied'}>
        The {link} stands in the way of {names}.
      </Answer>
    );
  }
  if (stack.status === 'REVIEW_IN_PROGRESS') return null;
  if (!stack.hasPolicy) return <Answer verdict="No policy">This stack has no {link}.</Answer>;
  if (plan.unknowns.length > 0)
    return <Answer verdict="Not known">The {link} denies nothing that can be foreseen.</Answer>;
  return <Answer verdict="Allowed">The {link} allows every change below.</Answer>;
}

/** A change set that can be executed, as its plan sees it. */
export function Planned({ review, plan }: PlannedProps): ReactElement {
  const recorded = new Map(review.recorded.map((change) => [change.logicalId, change.differences]));
  const held = heldCommitIn(review);
  return (
    <PlanView
      plan={plan}
      detailOf={(logicalId) => (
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
