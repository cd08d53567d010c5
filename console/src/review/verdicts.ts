import type { Plan, Verdict } from '../../../src/plan/offline/plan.ts';
import type { Tone } from '../ui/Badge.tsx';

export const VERDICTS: Record<Verdict, { readonly tone: Tone; readonly label: string }> = {
  'no-changes': { tone: 'neutral', label: 'No changes' },
  safe: { tone: 'ok', label: 'Safe' },
  disruptive: { tone: 'warn', label: 'Disruptive' },
  destructive: { tone: 'danger', label: 'Destructive' },
  'will-fail': { tone: 'danger', label: 'Will fail' },
};

const MOST_NAMED = 3;

function named(items: readonly { readonly logicalId: string }[]): string {
  const names = [...new Set(items.map(({ logicalId }) => logicalId))];
  const more = names.length > MOST_NAMED ? [`${names.length - MOST_NAMED} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, MOST_NAMED), ...more]);
}

/** The verdict's reason, in one sentence. */
export function headlineOf({ verdict, changes, failures }: Plan): string {
  const worst = changes.filter(({ risk }) => risk === verdict);
  if (verdict === 'no-changes') return 'No resource or output changes.';
  if (verdict === 'safe') return 'No data is lost, and nothing is interrupted.';
  if (verdict === 'will-fail')
    return `It cannot get past ${named(failures.filter(({ certain }) => certain))}.`;
  if (worst.length === 0) return 'Part of this change cannot be foreseen, so it is not taken to be safe.';
  if (verdict === 'disruptive') return `Expect disruption to ${named(worst)}.`;
  const lost = worst.filter(({ certain, data }) => certain && data === 'lost');
  return lost.length === worst.length
    ? `The data in ${named(lost)} will be lost.`
    : `The data in ${named(worst)} is at risk.`;
}
