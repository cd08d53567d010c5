import type { ReactElement, ReactNode } from 'react';
import { Icon, type IconName } from './Icon.tsx';

/** Each tone has an icon of its own shape, so that colour is never the only sign. */
export type Tone = 'ok' | 'warn' | 'danger' | 'busy' | 'neutral';

interface BadgeProps {
  readonly tone: Tone;
  readonly icon?: IconName;
  readonly children: ReactNode;
}

export function Badge({ tone, icon = tone, children }: BadgeProps): ReactElement {
  return (
    <span className={`badge tone-${tone}`}>
      <Icon name={icon} />
      {children}
    </span>
  );
}

export function toneOf(status: string): Tone {
  if (/^(?:REVIEW_IN_PROGRESS|DELETE_COMPLETE|PENDING|QUEUED)$/.test(status)) return 'neutral';
  if (/(?:IN_PROGRESS|RUNNING|STOPPING)$/.test(status)) return 'busy';
  if (/FAILED|INOPERABLE|^DELETED$/.test(status)) return 'danger';
  if (/ROLLBACK|^(?:DRIFTED|MODIFIED|UNKNOWN|OUTDATED|STOPPED|CANCELLED)$/.test(status)) return 'warn';
  return /(?:COMPLETE|SUCCEEDED)$|^(?:IN_SYNC|CURRENT|AVAILABLE|ACTIVE)$/.test(status) ? 'ok' : 'neutral';
}

/** `UPDATE_COMPLETE` reads "Update complete". */
export function inWords(status: string): string {
  return status.charAt(0).toUpperCase() + status.slice(1).toLowerCase().replace(/[_-]/g, ' ');
}

export function StatusBadge({ status }: { readonly status: string }): ReactElement {
  return <Badge tone={toneOf(status)}>{inWords(status)}</Badge>;
}

const WORST_FIRST: readonly Tone[] = ['danger', 'warn', 'busy', 'neutral', 'ok'];

export function worstFirst<Item>(items: readonly Item[], statusOf: (item: Item) => string): Item[] {
  const rankOf = (item: Item): number => WORST_FIRST.indexOf(toneOf(statusOf(item)));
  return items.toSorted((left, right) => rankOf(left) - rankOf(right));
}
