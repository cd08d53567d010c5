import type {
  Plan,
  PlanChange,
  PlanFailure,
  PlanReason,
  PlanUnknown,
  Verdict,
} from '../../../plan/offline/plan.ts';
import { plain } from '../../output/plain.ts';
import {
  actionOf,
  consequenceOf,
  mappingLines,
  outputChangeOf,
  REFACTOR_HINT,
  tallyOf,
  where,
} from './wording.ts';

export interface TextOptions {
  readonly colour: boolean;
  /** For the refactor mapping. */
  readonly stackName?: string;
}

/** Makes text plain, and then gives it a style if there is colour. All that is printed goes through it. */
type Paint = (text: string, style?: string) => string;

const [BOLD, DIM, RED, GREEN, YELLOW] = ['1', '2', '1;31', '32', '33'];
const STYLES: Record<Verdict, string> = {
  'no-changes': GREEN,
  safe: GREEN,
  disruptive: YELLOW,
  destructive: RED,
  'will-fail': RED,
};
const SIGNS = { add: '+', modify: '~', replace: '±', remove: '-' };
const MOST_CAUSES = 5;

function reasonLine(paint: Paint, lead: string, { message, location }: PlanReason): string {
  return `${lead}${paint(message)}${location ? `  ${paint(where(location), DIM)}` : ''}`;
}

function adviceLines(paint: Paint, advice: readonly string[]): string[] {
  return advice.map((line) => `    > ${paint(line)}`);
}

function failureLines(paint: Paint, failure: PlanFailure): string[] {
  const { logicalId, code, certain, advice } = failure;
  const label = certain ? paint('! will fail', RED) : paint('! may fail', YELLOW);
  return [
    `${label}  ${paint(logicalId, BOLD)}  ${paint(code, DIM)}`,
    reasonLine(paint, '    ', failure),
    ...adviceLines(paint, advice),
  ];
}

function unknownLines(paint: Paint, unknown: PlanUnknown): string[] {
  const subject = unknown.logicalId === undefined ? '' : `  ${paint(unknown.logicalId, BOLD)}`;
  return [paint('? unknown', STYLES[unknown.risk]) + subject, reasonLine(paint, '    ', unknown)];
}

function changeLines(paint: Paint, change: PlanChange): string[] {
  const { action, logicalId, type, risk, causes, advice } = change;
  const consequence = consequenceOf(change);
  const heading = [
    paint(`${SIGNS[action]} ${actionOf(change)}`, STYLES[risk]),
    paint(logicalId, BOLD),
    paint(type, DIM),
    ...(consequence ? [paint(consequence, STYLES[risk])] : []),
  ];
  return [
    heading.join('  '),
    ...causes
      .slice(0, MOST_CAUSES)
      .flatMap((cause) => [
        reasonLine(paint, '    ', cause),
        ...cause.because.map((reason) => reasonLine(paint, '      because ', reason)),
      ]),
    ...(causes.length > MOST_CAUSES ? [`    and ${causes.length - MOST_CAUSES} more`] : []),
    ...adviceLines(paint, advice),
  ];
}

function renameLines(paint: Paint, { renames }: Plan, stackName: string | undefined): string[] {
  if (renames.length === 0) return [];
  return [
    paint('Renames', BOLD),
    ...renames.map(({ from, to }) => `    ${paint(`${from} → ${to}`)}`),
    `    > ${REFACTOR_HINT}`,
    ...mappingLines(renames, stackName).map((line) => `    ${paint(line)}`),
  ];
}

function painter(colour: boolean): Paint {
  return (text, style) => (colour && style ? `\u001B[${style}m${plain(text)}\u001B[0m` : plain(text));
}

/** The verdict, and then what is behind it, worst first. */
export function renderText(plan: Plan, { colour, stackName }: TextOptions): string {
  const paint = painter(colour);
  const { verdict, changes, failures, unknowns, outputs, assumptions } = plan;
  const tally = tallyOf(plan);
  const those = (risk: Verdict): string[][] =>
    changes.filter((change) => change.risk === risk).map((change) => changeLines(paint, change));
  const failing = (isSure: boolean): string[][] =>
    failures.filter(({ certain }) => certain === isSure).map((failure) => failureLines(paint, failure));
  const blocks = [
    [paint(verdict.replace('-', ' ').toUpperCase(), STYLES[verdict]) + (tally && `: ${tally}`)],
    ...failing(true),
    ...those('destructive'),
    ...unknowns.map((unknown) => unknownLines(paint, unknown)),
    ...those('disruptive'),
    ...failing(false),
    those('safe').flat(),
    renameLines(paint, plan, stackName),
    outputs.length > 0 ? [`Outputs: ${paint(outputs.map(outputChangeOf).join('; '))}.`] : [],
    assumptions.map((assumption) => paint(`Note: ${assumption}`, DIM)),
  ];
  const paragraphs = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${paragraphs.join('\n\n')}\n`;
}
