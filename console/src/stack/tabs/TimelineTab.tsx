import { useEffect, useState, type ReactElement } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import type { EventRow, OperationRow, TimelineView } from '../../../../src/features/console/timeline.ts';
import { anyOf, useQuery } from '../../api/hooks.ts';
import { reviewAddress } from '../../shell/addresses.ts';
import { inWords, StatusBadge } from '../../ui/Badge.tsx';
import { Awaiting, Empty } from '../../ui/Notice.tsx';
import { Table, type Column } from '../../ui/Table.tsx';
import { dayAndTime, durationOf, Time } from '../../ui/Time.tsx';
import { RootCause } from '../RootCause.tsx';
import { addressOf, type StackProps } from '../use-stack.ts';
import { Chart } from './Chart.tsx';

const EVENT_COLUMNS: Column<EventRow>[] = [
  { title: 'Resource', width: '22%', cell: ({ logicalId }) => <span className="name">{logicalId}</span> },
  { title: 'Time', width: '116px', cell: ({ at }) => <Time at={at} isClock /> },
  { title: 'Status', width: '26%', cell: ({ status }) => <StatusBadge status={status} /> },
  { title: 'Reason', cell: ({ reason }) => reason },
];

function labelOf({ type, startedAt, endedAt, succeeded }: OperationRow): string {
  const ending = succeeded ? 'succeeded' : 'failed';
  return `${inWords(type.replace('_STACK', ''))} · ${dayAndTime(startedAt)} · ${endedAt === undefined ? 'in progress' : ending}`;
}

/** The server's time, which goes on between its answers while an operation runs. */
function useNow({ now, shown }: TimelineView): number {
  const [tick, setTick] = useState({ base: now, elapsed: 0 });
  const isRunning = shown?.endedAt === undefined;
  useEffect(() => {
    if (!isRunning) return undefined;
    const answeredAt = performance.now();
    const timer = setInterval(() => setTick({ base: now, elapsed: performance.now() - answeredAt }), 500);
    return () => clearInterval(timer);
  }, [now, isRunning]);
  return now + (tick.base === now ? tick.elapsed : 0);
}

function Operation({
  timeline,
  shown,
  stack,
}: StackProps & { readonly timeline: TimelineView; readonly shown: OperationRow }): ReactElement {
  const [, navigate] = useLocation();
  const { detail } = useParams<{ detail?: string }>();
  const now = useNow(timeline);
  const { startedAt, endedAt = now, keyName, changeSetId } = shown;
  const { operations, spans, events, failures } = timeline;
  return (
    <>
      <div className="row operation">
        <select
          aria-label="Operation"
          value={shown.id}
          onChange={(event) => navigate(addressOf(stack, `timeline/${event.target.value}`))}
        >
          {(operations.some(({ id }) => id === shown.id) ? operations : [...operations, shown]).map(
            (operation) => (
              <option key={operation.id} value={operation.id}>
                {labelOf(operation)}
              </option>
            ),
          )}
        </select>
        <span className="muted">
          {shown.endedAt === undefined ? 'Running for' : 'Took'} {durationOf(endedAt - startedAt)}
          {keyName !== undefined && `, asked for by ${keyName}`}
        </span>
        {changeSetId !== undefined && (
          <Link className="push" href={reviewAddress(changeSetId)}>
            Its change set
          </Link>
        )}
      </div>
      {detail !== undefined && <RootCause failures={failures} />}
      {spans.length > 0 && <Chart spans={spans} from={startedAt} to={endedAt} />}
      <h2>Events</h2>
      <div className="past">
        <Table label="Events" columns={EVENT_COLUMNS} rows={events.toReversed()} keyOf={({ id }) => id} />
      </div>
    </>
  );
}

export function TimelineTab({ stack }: StackProps): ReactElement {
  const { detail: operationId } = useParams<{ detail?: string }>();
  const loaded = useQuery(
    `${stack.id} ${operationId}`,
    (client) => client.query('timeline', { stack: stack.id, operationId }),
    anyOf(stack.id),
  );
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  const { shown } = loaded.data;
  if (!shown) return <Empty title="Nothing has been done to this stack yet" />;
  return <Operation stack={stack} timeline={loaded.data} shown={shown} />;
}
