import type { Plan, PlanChange, PlanFailure, PlanReason } from '../../../plan/offline/plan.ts';
import { plain } from '../../output/plain.ts';
import {
  actionOf,
  consequenceOf,
  counted,
  mappingLines,
  outputChangeOf,
  REFACTOR_HINT,
  tallyOf,
  where,
} from './wording.ts';

/**
 * Whatever may hold text from a template goes in a code span. Backslashes would not do: a host still turns
 * escaped text into links, mentions and references to issues.
 */
function code(text: string): string {
  const content = plain(text);
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return longest > 0 ? `${fence} ${content} ${fence}` : `${fence}${content}${fence}`;
}

function reasonOf({ message, location }: PlanReason): string {
  return location ? `${code(message)} at ${code(where(location))}` : code(message);
}

function failureLines(failure: PlanFailure): string[] {
  const { certain, logicalId, advice } = failure;
  return [
    `- **${certain ? 'will' : 'may'} fail** ${code(logicalId)} (${failure.code})`,
    `  - ${reasonOf(failure)}`,
    ...advice.map((line) => `  - _${line}_`),
  ];
}

function changeLines(change: PlanChange): string[] {
  const consequence = consequenceOf(change);
  return [
    `- **${actionOf(change)}** ${code(change.logicalId)} (${code(change.type)})${consequence ? `: **${consequence}**` : ''}`,
    ...change.causes.flatMap((cause) => [
      `  - ${reasonOf(cause)}`,
      ...cause.because.map((reason) => `    - because ${reasonOf(reason)}`),
    ]),
    ...change.advice.map((line) => `  - _${line}_`),
  ];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`### ${title}`, lines.join('\n')] : [];
}

/** For a pull request's comment. What is safe is folded away. */
export function renderMarkdown(plan: Plan, stackName?: string): string {
  const { verdict, changes, failures, unknowns, renames, outputs, assumptions } = plan;
  const safe = changes.filter(({ risk }) => risk === 'safe');
  const folded = [
    `<details><summary>${counted(safe.length, 'safe change')}</summary>`,
    safe.flatMap(changeLines).join('\n'),
    '</details>',
  ];
  const mapping = ['', REFACTOR_HINT, '', '```json', ...mappingLines(renames, stackName).map(plain), '```'];
  const tally = tallyOf(plan);
  const blocks = [
    `## Formwork plan: ${verdict.replace('-', ' ')}`,
    ...(tally ? [`${tally}.`] : []),
    ...section('Failures', failures.flatMap(failureLines)),
    ...section('Dangers', changes.filter(({ risk }) => risk !== 'safe').flatMap(changeLines)),
    ...section(
      'Unknown',
      unknowns.map((unknown) => `- ${reasonOf(unknown)}`),
    ),
    ...section(
      'Renames',
      renames.length > 0
        ? [...renames.map(({ from, to }) => `- ${code(from)} → ${code(to)}`), ...mapping]
        : [],
    ),
    ...(safe.length > 0 ? folded : []),
    ...section(
      'Outputs',
      outputs.map((output) => `- ${code(outputChangeOf(output))}`),
    ),
    ...section(
      'Taken for granted',
      assumptions.map((assumption) => `- ${code(assumption)}`),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
