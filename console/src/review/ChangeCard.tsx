import { useState, type ReactElement, type ReactNode } from 'react';
import { actionOf, consequenceOf } from '../../../src/cli/plan/output/wording.ts';
import type { PlanChange, SourceLocation } from '../../../src/plan/offline/plan.ts';
import { Badge, inWords } from '../ui/Badge.tsx';
import { Icon } from '../ui/Icon.tsx';
import { VERDICTS } from './verdicts.ts';

export interface Locating {
  /** If given, a line number is a button that calls it. */
  readonly onLocate?: (location: SourceLocation) => void;
}

interface ChangeCardProps extends Locating {
  readonly change: PlanChange;
  readonly detailOf?: (logicalId: string) => ReactNode;
}

export const ACTION_ICONS = { add: 'plus', modify: 'edit', replace: 'swap', remove: 'minus' } as const;

export function Place({ location, onLocate }: Locating & { readonly location?: SourceLocation }): ReactNode {
  if (!location) return null;
  const isOwn = location.file === 'template';
  const words = isOwn ? `line ${location.line}` : `${location.file}, line ${location.line}`;
  if (!onLocate || !isOwn) return <span className="location">{words}</span>;
  return (
    <button type="button" className="location" onClick={() => onLocate(location)}>
      {words}
    </button>
  );
}

export function Advice({ advice }: { readonly advice: readonly string[] }): ReactNode {
  return advice.map((line) => (
    <p key={line} className="advice">
      <Icon name="shield" />
      {line}
    </p>
  ));
}

function Causes({ change, onLocate }: ChangeCardProps): ReactNode {
  if (change.causes.length === 0) return null;
  return (
    <ul className="causes">
      {change.causes.map((cause, at) => (
        <li key={at}>
          {cause.message} <Place location={cause.location} onLocate={onLocate} />
          {cause.because.map((reason, depth) => (
            <p key={depth} className="because">
              because {reason.message} <Place location={reason.location} onLocate={onLocate} />
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}

/** A dangerous change is open, and a safe one is a line until it is asked for. */
export function ChangeCard(props: ChangeCardProps): ReactElement {
  const { change, detailOf } = props;
  const { tone } = VERDICTS[change.risk];
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? (tone === 'danger' || tone === 'warn');
  const consequence = consequenceOf(change);
  const hasMore = detailOf !== undefined || change.causes.length + change.advice.length > 0;
  return (
    <article className={`change tone-${tone}`} aria-label={change.logicalId}>
      <header>
        <Badge tone={tone} icon={ACTION_ICONS[change.action]}>
          {inWords(actionOf(change))}
        </Badge>
        <h3>{change.logicalId}</h3>
        <span className="muted">{change.type}</span>
        {consequence && <strong className="consequence">{inWords(consequence)}</strong>}
        {hasMore && (
          <button
            type="button"
            className="button quiet small disclose"
            aria-expanded={isOpen}
            aria-label={`Details of ${change.logicalId}`}
            onClick={() => choose(!isOpen)}
          >
            <Icon name={isOpen ? 'down' : 'right'} />
          </button>
        )}
      </header>
      {isOpen && (
        <>
          <Causes {...props} />
          {detailOf?.(change.logicalId)}
          <Advice advice={change.advice} />
        </>
      )}
    </article>
  );
}
