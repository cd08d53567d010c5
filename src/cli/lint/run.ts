import type { Validator } from '../../model/validator.ts';
import { threadedValidator } from '../../providers/validator/validator.ts';
import { DISK } from '../plan/input/files.ts';
import { givenParameters, givenTypes, placeOf } from '../plan/input/load.ts';
import type { InputOptions } from '../plan/input/options.ts';
import { fileSource } from '../plan/input/source.ts';
import { withTools } from '../plan/tools.ts';
import { checkTemplate, type Checked } from './check.ts';
import { findTemplates, readRules } from './files.ts';
import { SEVERITIES, type LintFinding, type LintReport, type Severity } from './finding.ts';
import { RENDERERS } from './output.ts';

const TIME_LIMIT_MS = 120_000;
const EXIT_FINDINGS = 2;

export interface LintOptions extends InputOptions {
  readonly rules?: readonly string[];
  readonly ignore?: readonly string[];
  /** Whether to report notes too. */
  readonly notes?: boolean;
}

export interface LintCommandOptions extends LintOptions {
  readonly format: keyof typeof RENDERERS;
  readonly failOn: Severity | 'never';
}

function inFileOrder(checked: readonly Checked[]): Checked[] {
  const distinct = new Map(checked.map((each) => [JSON.stringify(each.finding), each]));
  return [...distinct.values()].toSorted(
    ({ finding: left }, { finding: right }) => left.line - right.line || left.column - right.column,
  );
}

/** Throws an error that names the file if a template cannot be opened, or a rule cannot be applied. */
export async function lint(
  paths: readonly string[],
  options: LintOptions,
  validator: Validator,
): Promise<LintReport> {
  const rules = readRules(options.rules ?? []);
  const files = findTemplates(paths);
  const sources = files.map((file) => fileSource(DISK, file));
  const parameters = givenParameters(options);
  const types = await givenTypes(options);
  const checked: Checked[] = [];
  await withTools(async (tools) => {
    for (const source of sources) {
      const checks = {
        validator,
        rules,
        ignored: options.ignore ?? [],
        schemas: types?.schemas.map((schema) => JSON.stringify(schema)) ?? [],
        types,
        tools,
        parameters,
        place: placeOf(options, { source }),
      };
      for (const each of inFileOrder(await checkTemplate(source, checks))) checked.push(each);
    }
  });
  const wanted = checked.filter(({ finding }) => options.notes || finding.severity !== 'note');
  const findings = wanted.filter(({ isSilenced }) => !isSilenced).map(({ finding }) => finding);
  return { formatVersion: 1, files, findings, silenced: wanted.length - findings.length };
}

export async function runLint(paths: readonly string[], options: LintCommandOptions): Promise<void> {
  const { failOn, format } = options;
  const validator = threadedValidator(TIME_LIMIT_MS);
  const notes = options.notes || failOn === 'note';
  const report = await lint(paths, { ...options, notes }, validator).finally(() => validator.close());
  process.stdout.write(RENDERERS[format](report));
  const fails = ({ severity }: LintFinding): boolean =>
    failOn !== 'never' && SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(failOn);
  if (report.findings.some(fails)) process.exitCode = EXIT_FINDINGS;
}
