import type {
  Irreversible,
  Rehearsal,
  RehearsalOrphan,
  RehearsalRun,
  StandIn,
} from '../../features/rehearsal/report.ts';
import { isGrave } from '../../features/rehearsal/summary.ts';
import { grouped } from '../../plan/grouped.ts';
import { plain } from '../output/plain.ts';
import { paintStatus, table, type Palette } from '../output/terminal.ts';
import { counted } from '../plan/output/wording.ts';

const MOST_RUNS_LISTED = 20;
const MOST_NAMES_LISTED = 5;

const HEADLINES: Record<Rehearsal['verdict'], [colour: keyof Palette, word: string, meaning: string]> = {
  'no-changes': ['green', 'NO CHANGES', 'The update touches no resource.'],
  reversible: ['green', 'REVERSIBLE', 'Wherever the update fails, the rollback puts everything back.'],
  caution: ['yellow', 'CAUTION', 'Every rollback finishes, but see below.'],
  irreversible: ['red', 'IRREVERSIBLE', 'Part of this update cannot be undone, or may not be.'],
  'rollback-fails': ['red', 'ROLLBACK FAILS', 'If this update fails, the stack can be left stuck.'],
  'will-fail': ['red', 'WILL FAIL', 'The update fails by itself.'],
};

const STAND_INS: Record<StandIn['kind'], string> = {
  parameter: 'Parameters (give them with --parameters)',
  import: 'Imports (give them with --outside)',
  'stored-parameter': 'Stored parameters (give them with --outside)',
  secret: 'Secrets',
  signal: 'Signals for',
  'custom-resource': 'Answers for',
  'nested-stack': 'Empty nested stacks for',
};

const ORPHAN_CAUSES: Record<RehearsalOrphan['cause'], string> = {
  retained: 'is retained',
  snapshot: 'leaves a snapshot',
  'delete-failed': 'cannot be deleted',
};

function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMES_LISTED;
  return plain(names.slice(0, MOST_NAMES_LISTED).join(', ')) + (more > 0 ? ` and ${more} more` : '');
}

function section(title: string, lines: readonly string[], { bold }: Palette): string[] {
  return lines.length === 0 ? [] : ['', bold(title), ...lines.map((line) => `  ${line}`)];
}

function explanationOf({ kind, certain, property, message, logicalId }: Irreversible): string[] {
  if (kind !== 'rollback-fails') return [message];
  const lead = `The rollback ${certain ? 'fails' : 'may fail'}${property ? ` on ${property}` : ''}: ${message}`;
  return certain ? [lead, `The way out then is continue-update-rollback, skipping ${logicalId}.`] : [lead];
}

function entryLines(entries: readonly Irreversible[], palette: Palette): string[] {
  const byResource = grouped(entries, ({ logicalId }) => logicalId);
  return [...byResource].flatMap(([logicalId, own]) => {
    const paint = own.some(isGrave) ? palette.red : palette.yellow;
    const heading = `${paint(plain(logicalId))}  ${palette.dim(plain(own[0]?.type ?? ''))}`;
    return [heading, ...own.flatMap(explanationOf).map((line) => `  ${plain(line)}`)];
  });
}

function orphanRow({ logicalId, type, cause, after }: RehearsalOrphan, { dim }: Palette): string[] {
  const fate = ORPHAN_CAUSES[cause];
  const text =
    after === 'update' ? `${fate} if the update succeeds` : `the new one ${fate} if the update rolls back`;
  return [plain(logicalId), dim(plain(type)), text];
}

function failureOf({ failing, step }: RehearsalRun): string {
  if (!step) return failing === 'nothing' ? 'nothing' : 'an alarm after the last step';
  return `${step.action} ${plain(step.logicalId)}${step.phase === 'cleanup' ? ' in the cleanup' : ''}`;
}

function runRows(runs: readonly RehearsalRun[], palette: Palette): string[][] {
  const rowOf = (run: RehearsalRun, failure = failureOf(run)): string[] => {
    const marks = [
      ...(run.irreversible.length > 0 ? [`not undone: ${some(run.irreversible)}`] : []),
      ...(run.orphans.length > 0 ? [`orphaned: ${some(run.orphans)}`] : []),
    ];
    return [failure, paintStatus(run.status, palette), marks.join('; ')];
  };
  if (runs.length <= MOST_RUNS_LISTED) return runs.map((run) => rowOf(run));
  const alike = grouped(runs, ({ failing, step, status }) => `${failing} ${step?.phase} ${status}`);
  return [...alike.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const union = (key: 'irreversible' | 'orphans'): string[] => [
      ...new Set([first, ...others].flatMap((run) => run[key])),
    ];
    const failure =
      others.length > 0 ? `${failureOf(first)}, or ${counted(others.length, 'other')}` : undefined;
    return [rowOf({ ...first, irreversible: union('irreversible'), orphans: union('orphans') }, failure)];
  });
}

function standInLines(standIns: readonly StandIn[]): string[] {
  return Object.entries(STAND_INS).flatMap(([kind, label]) => {
    const names = standIns.filter((each) => each.kind === kind).map(({ name }) => name);
    return names.length > 0 ? [`${label}: ${some(names)}`] : [];
  });
}

export function renderRehearsal(rehearsal: Rehearsal, palette: Palette): string {
  const { verdict, runs, irreversible, orphans, standIns, stepsNotFailed } = rehearsal;
  const [colour, word, meaning] = HEADLINES[verdict];
  const reason = runs[0]?.reason;
  const wasRun = verdict !== 'no-changes' && runs[0]?.status !== 'CREATE_COMPLETE';
  const heading = ['Failing', 'Stack ends in'].map(palette.dim);
  const runLines = wasRun ? table([heading, ...runRows(runs, palette)]) : [];
  if (stepsNotFailed > 0)
    runLines.push(
      `${counted(stepsNotFailed, 'more step')} had no run of their own. --every-step gives each one.`,
    );
  const known = irreversible.filter(({ kind }) => kind !== 'unknown');
  const unknown = irreversible.filter(({ kind }) => kind === 'unknown');
  const lines = [
    `${palette.bold(palette[colour](word))}  ${meaning}`,
    ...(reason === undefined ? [] : [`  ${plain(reason)}`]),
    ...section('Cannot be undone', entryLines(known, palette), palette),
    ...section('Not known', entryLines(unknown, palette), palette),
    ...section('Orphaned', table(orphans.map((orphan) => orphanRow(orphan, palette))), palette),
    ...section(`${counted(runs.length, 'run')} on a simulated cloud`, runLines, palette),
    ...section('Made up, since they do not exist offline', standInLines(standIns), palette),
  ];
  return `${lines.join('\n')}\n`;
}
