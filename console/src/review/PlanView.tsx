import type { ReactElement, ReactNode } from 'react';
import { outputChangeOf, tallyOf } from '../../../src/cli/plan/output/wording.ts';
import type { Plan, Verdict } from '../../../src/plan/offline/plan.ts';
import { severityOf } from '../../../src/plan/offline/verdict.ts';
import { Badge } from '../ui/Badge.tsx';
import { Icon } from '../ui/Icon.tsx';
import { Advice, ChangeCard, Place, type Locating } from './ChangeCard.tsx';
import './review.css';
import { headlineOf, VERDICTS } from './verdicts.ts';

interface PlanViewProps extends Locating {
  readonly plan: Plan;
  /** More to show of a resource, such as its properties. */
  readonly detailOf?: (logicalId: string) => ReactNode;
  /** Shown between the verdict and the changes. */
  readonly children?: ReactNode;
}

export function VerdictBanner({ plan }: { readonly plan: Plan }): ReactElement {
  const { tone, label } = VERDICTS[plan.verdict];
  return (
    <div className={`verdict tone-${tone}`} role="status">
      <Icon name={tone} />
      <div>
        <h2>{label}</h2>
        <p>{headlineOf(plan)}</p>
      </div>
      <span className="tally">{tallyOf(plan)}</span>
    </div>
  );
}

function Failures({ plan, certain, onLocate }: PlanViewProps & { readonly certain: boolean }): ReactNode {
  const tone = certain ? 'danger' : 'warn';
  return plan.failures
    .filter((failure) => failure.certain === certain)
    .map(({ logicalId, code, message, advice, location }, at) => (
      <article key={at} className={`change tone-${tone}`}>
        <header>
          <Badge tone={tone}>{certain ? 'Will fail' : 'May fail'}</Badge>
          <h3>{logicalId}</h3>
          <span className="muted mono">{code}</span>
        </header>
        <p>
          {message} <Place location={location} onLocate={onLocate} />
        </p>
        <Advice advice={advice} />
      </article>
    ));
}

function Unknowns({ plan, detailOf, onLocate }: PlanViewProps): ReactNode {
  const withCard = new Set(plan.changes.map(({ logicalId }) => logicalId));
  const worstFirst = plan.unknowns.toSorted((left, right) => severityOf(right.risk) - severityOf(left.risk));
  return worstFirst.map(({ logicalId, message, risk, location }, at) => {
    const tone = risk === 'destructive' ? 'danger' : 'warn';
    return (
      <article key={at} className={`change tone-${tone}`}>
        <header>
          <Badge tone={tone} icon="unknown">
            Unknown
          </Badge>
          <h3>{logicalId ?? 'This stack'}</h3>
          {risk === 'destructive' && <strong className="consequence">Data may be lost</strong>}
        </header>
        <p>
          {message} <Place location={location} onLocate={onLocate} />
        </p>
        {logicalId !== undefined && !withCard.has(logicalId) && detailOf?.(logicalId)}
      </article>
    );
  });
}

function Footnotes({ plan: { renames, outputs, assumptions } }: PlanViewProps): ReactNode {
  const notes = [
    ...renames.map(
      ({ from, to }) => `${from} seems to be renamed ${to}. A stack refactor would keep the resource.`,
    ),
    ...outputs.map((output) => `The output ${outputChangeOf(output)}.`),
    ...assumptions,
  ];
  if (notes.length === 0) return null;
  return (
    <ul className="footnotes" aria-label="Notes">
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}

/** The verdict, and then what is behind it, worst first. */
export function PlanView(props: PlanViewProps): ReactElement {
  const { plan, detailOf, onLocate, children } = props;
  const those = (...risks: Verdict[]): ReactNode =>
    plan.changes
      .filter(({ risk }) => risks.includes(risk))
      .map((change) => (
        <ChangeCard
          key={`${change.logicalId} ${change.action}`}
          change={change}
          detailOf={detailOf}
          onLocate={onLocate}
        />
      ));
  return (
    <section className="plan" aria-label="Plan">
      <VerdictBanner plan={plan} />
      {children}
      <Failures {...props} certain />
      {those('will-fail', 'destructive')}
      <Unknowns {...props} />
      {those('disruptive')}
      <Failures {...props} certain={false} />
      {those('safe', 'no-changes')}
      <Footnotes {...props} />
    </section>
  );
}
