import type { Plan, PlanChange, PlanFailure, Verdict } from '../../../plan/offline/plan.ts';
import { messageOf, resultOf, sarifLog } from '../../output/sarif-log.ts';
import { actionOf, consequenceOf } from './wording.ts';

const RULES = {
  destructive: 'A resource that holds data is, or may be, replaced or removed.',
  disruptive: 'A resource is, or may be, replaced, removed or interrupted.',
  safe: 'A resource is added, or edited in place.',
  unknown: 'A part of the update cannot be seen offline.',
  'custom-name': 'A resource with a fixed name cannot be replaced.',
  'name-collision': 'A name is still taken by another resource.',
  'type-change': 'A logical id cannot change its type.',
  'stack-policy': 'The stack policy denies the update.',
  'service-rule': 'The service refuses the edit.',
  'export-in-use': 'An export cannot change while another stack imports it.',
} satisfies Record<PlanFailure['code'], string> & Record<string, string>;

const LEVELS: Record<Verdict, string> = {
  'no-changes': 'note',
  safe: 'note',
  disruptive: 'warning',
  destructive: 'error',
  'will-fail': 'error',
};

function changeResult(change: PlanChange): object {
  const { logicalId, type, risk, causes, advice } = change;
  const consequence = consequenceOf(change);
  const heading = `${logicalId} (${type}): ${actionOf(change)}${consequence ? `, ${consequence}` : ''}.`;
  const message = messageOf(heading, ...causes.map((cause) => `${cause.message}.`), ...advice);
  const location = causes[0]?.location ?? change.location;
  return resultOf(
    risk,
    LEVELS[risk],
    message,
    location,
    causes.flatMap(({ because }) => because),
  );
}

/** SARIF 2.1.0, which code scanning shows beside the lines that cause each finding. */
export function renderSarif({ verdict, changes, failures, unknowns }: Plan): string {
  const results = [
    ...failures.map(({ code, certain, logicalId, message, advice, location }) => {
      const text = messageOf(`${logicalId} ${certain ? 'will' : 'may'} fail.`, message, ...advice);
      return resultOf(code, certain ? 'error' : 'warning', text, location);
    }),
    ...unknowns.map(({ risk, message, location }) =>
      resultOf('unknown', LEVELS[risk], messageOf(message), location),
    ),
    ...changes.map(changeResult),
  ];
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  return sarifLog(rules, results, { verdict });
}
