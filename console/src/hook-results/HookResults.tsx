import type { ReactElement, ReactNode } from 'react';
import type { HookRow } from '../../../src/features/console/hook-results.ts';
import { useQuery, type Loaded } from '../api/hooks.ts';
import '../review/review.css';
import { Advice } from '../review/ChangeCard.tsx';
import type { StackProps } from '../stack/use-stack.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { Awaiting, Empty, ErrorNotice } from '../ui/Notice.tsx';
import { useFirstOf } from '../ui/Table.tsx';
import { Time } from '../ui/Time.tsx';

function outcomeOf({ status, mode }: HookRow): readonly [Tone, string] {
  if (status === 'HOOK_IN_PROGRESS') return ['busy', 'Running'];
  if (status === 'HOOK_COMPLETE_SUCCEEDED') return ['ok', 'Passed'];
  if (status === 'HOOK_FAILED') return [mode === 'FAIL' ? 'danger' : 'warn', 'Gave no answer'];
  return mode === 'FAIL' ? ['danger', 'Blocked'] : ['warn', 'Warned'];
}

function subjectOf({ targetType, action, logicalId }: HookRow): string {
  if (targetType === 'CHANGE_SET') return 'on this change set';
  return `on the ${action.toLowerCase()} of ${targetType === 'STACK' ? 'the stack' : logicalId}`;
}

function HookCard({ result }: { readonly result: HookRow }): ReactElement {
  const [tone, words] = outcomeOf(result);
  const objections = result.annotations.filter(({ status }) => status === 'FAILED');
  return (
    <article className={`change tone-${tone}`} aria-label={`Hook ${result.hook}`}>
      <header>
        <Badge tone={tone}>{words}</Badge>
        <h3>{result.hook}</h3>
        <span className="muted">{subjectOf(result)}</span>
        <small className="push">
          <Time at={result.at} />
        </small>
      </header>
      {objections.length === 0 && result.reason && <p className="verbatim">{result.reason}</p>}
      {objections.map(({ name, message, remediation }, at) => (
        <div key={at} className="column tight">
          <p className="verbatim">
            <strong>{name}: </strong>
            {message ?? 'It failed.'}
          </p>
          <Advice advice={remediation === undefined ? [] : [remediation]} />
        </div>
      ))}
    </article>
  );
}

function useResults(target: string): Loaded<{ rows: HookRow[] }> {
  return useQuery(
    target,
    (client) => client.query('hookResults', { target }),
    ({ tables }) => tables.includes('hookResults'),
  );
}

export function ChangeSetHooks({ id }: { readonly id: string }): ReactNode {
  const { data, error } = useResults(id);
  return (
    data?.rows.map((result) => <HookCard key={result.id} result={result} />) ?? <ErrorNotice error={error} />
  );
}

export function HooksTab({ stack }: StackProps): ReactElement {
  const loaded = useResults(stack.id);
  const [shown, footer] = useFirstOf(loaded.data?.rows ?? []);
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  if (shown.length === 0) {
    return (
      <Empty title="No hook has judged this stack">
        <p>An active hook is asked before the stack or a resource changes. Its answers are listed here.</p>
      </Empty>
    );
  }
  return (
    <div className="plan">
      {shown.map((result) => (
        <HookCard key={result.id} result={result} />
      ))}
      {footer}
    </div>
  );
}
