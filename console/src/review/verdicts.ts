import type { Plan, PlanChange, Verdict } from '../../../src/plan/offline/plan.ts';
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

function foreseen(verdict: Verdict, worst: readonly PlanChange[]): string {
  if (verdict === 'disruptive') return `Expect disruption to ${named(worst)}.`;
  const isLost = worst.every(({ certain, data }) => certain && data === 'lost');
  return `The data in ${named(worst)} ${isLost ? 'will be lost' : 'is at risk'}.`;
}

/** The verdict's reason. It must not name one danger and keep quiet about another that is as bad. */
export function headlineOf({ verdict, changes, failures, unknowns }: Plan): string {
  if (verdict === 'no-changes') return 'No resource or output changes.';
  if (verdict === 'safe') return 'No data is lost, and nothing is interrupted.';
  if (verdict === 'will-fail')
    return `It cannot get past ${named(failures.filter(({ certain }) => certain))}.`;
  const worst = changes.filter(({ risk }) => risk === verdict);
  const unseen = unknowns.filter(({ risk }) => risk === verdict);
  const sentences = worst.length > 0 ? [foreseen(verdict, worst)] : [];
  if (unseen.length > 0) {
    const subjects = named(unseen.map(({ logicalId = 'this stack' }) => ({ logicalId })));
    const danger = verdict === 'destructive' ? 'Data may be lost in' : 'There may be disruption to';
    sentences.push(`${danger} ${subjects}, which the plan cannot fully foresee.`);
  }
  return sentences.join(' ');
}
