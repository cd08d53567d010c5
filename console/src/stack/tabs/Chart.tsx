import { Fragment, type ReactElement } from 'react';
import type { Span } from '../../../../src/features/console/spans.ts';
import { inWords, toneOf } from '../../ui/Badge.tsx';
import { Choice, useSetting } from '../../ui/Filter.tsx';
import { Icon } from '../../ui/Icon.tsx';
import { useFirstOf } from '../../ui/Table.tsx';
import { durationOf } from '../../ui/Time.tsx';

interface Window {
  readonly from: number;
  readonly to: number;
}

function stageName(stage: string): string {
  if (stage.includes('CLEANUP')) return 'Cleanup';
  return stage.includes('ROLLBACK') ? 'Rollback' : inWords(stage.split('_')[0] ?? '');
}

function Bar({ span, from, to }: Window & { readonly span: Span }): ReactElement {
  const { logicalId, type, status, reason, startedAt, endedAt = to, isCritical } = span;
  const share = (ms: number): string => `${(100 * ms) / Math.max(to - from, 1)}%`;
  const tone = status === 'DELETE_COMPLETE' ? 'ok' : toneOf(status);
  return (
    <li className={`span tone-${tone}`} data-critical={isCritical} title={reason ?? type}>
      <span className="span-name clipped">
        {logicalId}
        {isCritical && <span className="visually-hidden"> (on the critical path)</span>}
      </span>
      <span className="span-status">
        <Icon name={tone} />
        {inWords(status)}
      </span>
      <span className="track">
        <span className="bar" style={{ left: share(startedAt - from), width: share(endedAt - startedAt) }} />
      </span>
      <span className="span-time">{durationOf(endedAt - startedAt)}</span>
    </li>
  );
}

/** When each resource was worked on. The work that settled the total is solid, and the rest is hollow. */
export function Chart({ spans, ...window }: Window & { readonly spans: readonly Span[] }): ReactElement {
  const [only, setOnly] = useSetting('only');
  const critical = spans.filter(({ isCritical }) => isCritical);
  const [shown, footer] = useFirstOf(only === 'critical' ? critical : spans);
  const options = [
    { value: '', label: 'All', count: spans.length },
    { value: 'critical', label: 'Critical path', count: critical.length },
  ];
  return (
    <section className="card chart" aria-label="Timeline">
      <div className="row chart-head">
        <Choice label="Show" options={options} value={only} onChange={setOnly} />
        <small className="legend push" data-critical="true">
          <span className="bar" /> On the critical path
        </small>
        <small className="legend">
          <span className="bar" /> Had time to spare
        </small>
      </div>
      <ol>
        {shown.map((span, at) => (
          <Fragment key={at}>
            {span.stage !== shown[at - 1]?.stage && <li className="stage">{stageName(span.stage)}</li>}
            <Bar span={span} {...window} />
          </Fragment>
        ))}
      </ol>
      {footer}
    </section>
  );
}
