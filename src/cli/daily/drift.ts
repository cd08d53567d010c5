import type { PropertyDifference } from '@aws-sdk/client-cloudformation';
import { STACK_TYPE } from '../../model/stack.ts';
import { connect, type Client } from '../client/connect.ts';
import type { ClientOptions } from '../client/options.ts';
import { allPages, requireStack } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import { EXIT, printJson, Terminal, type FormatOptions, type Palette } from '../output/terminal.ts';
import { counted } from '../plan/output/wording.ts';
import { pause } from './progress.ts';
import { resourcesUnder, type TreeResource } from './tree.ts';

interface Difference {
  readonly path?: string;
  readonly kind?: string;
  readonly expected?: string;
  readonly actual?: string;
}

interface Result {
  readonly status: string;
  readonly reason?: string;
  readonly differences: readonly Difference[];
}

type Checked = TreeResource & Result;

const UNCHECKED: Result = { status: 'NOT_CHECKED', differences: [] };

function differenceOf({
  PropertyPath,
  DifferenceType,
  ExpectedValue,
  ActualValue,
}: PropertyDifference): Difference {
  return { path: PropertyPath, kind: DifferenceType, expected: ExpectedValue, actual: ActualValue };
}

/** Adds the results of one stack's own resources, and gives the reason if its detection failed. */
async function detect(
  client: Client,
  StackName: string,
  prefix: string,
  results: Map<string, Result>,
): Promise<string | undefined> {
  const { cloudFormation } = client;
  const { StackDriftDetectionId } = await cloudFormation.detectStackDrift({ StackName });
  let detection = await cloudFormation.describeStackDriftDetectionStatus({ StackDriftDetectionId });
  while (detection.DetectionStatus === 'DETECTION_IN_PROGRESS') {
    await pause(client);
    detection = await cloudFormation.describeStackDriftDetectionStatus({ StackDriftDetectionId });
  }
  const drifts = await allPages(
    (NextToken) => cloudFormation.describeStackResourceDrifts({ StackName, NextToken }),
    (page) => page.StackResourceDrifts,
  );
  for (const each of drifts) {
    results.set(prefix + (each.LogicalResourceId ?? ''), {
      status: each.StackResourceDriftStatus ?? 'UNKNOWN',
      reason: each.DriftStatusReason,
      differences: (each.PropertyDifferences ?? []).map(differenceOf),
    });
  }
  return detection.DetectionStatus === 'DETECTION_FAILED'
    ? (detection.DetectionStatusReason ?? 'No reason was given.')
    : undefined;
}

function differenceLine({ path, kind, expected, actual }: Difference): string {
  if (kind === 'ADD') return `${path} was added: ${actual}`;
  return kind === 'REMOVE'
    ? `${path} was removed; it should be ${expected}`
    : `${path} is ${actual}; it should be ${expected}`;
}

function driftedLines({ logicalId, type, status, differences }: Checked, { red, dim }: Palette): string[] {
  const details = status === 'DELETED' ? ['It no longer exists.'] : differences.map(differenceLine);
  return [`  ${red(plain(logicalId))}  ${dim(plain(type))}`, ...details.map((line) => `    ${plain(line)}`)];
}

function hasDrifted({ status }: Result): boolean {
  return status === 'MODIFIED' || status === 'DELETED';
}

function reportLines(
  name: string,
  resources: readonly Checked[],
  problems: readonly string[],
  palette: Palette,
): string[] {
  const drifted = resources.filter(hasDrifted);
  const unchecked = resources.filter((each) => !hasDrifted(each) && each.status !== 'IN_SYNC');
  const checked = counted(resources.length - unchecked.length, 'resource');
  const quiet = problems.length > 0 ? palette.yellow('UNKNOWN') : palette.green('IN SYNC');
  const word = drifted.length > 0 ? palette.red('DRIFTED') : quiet;
  const lines = [
    `${palette.bold(word)}  ${name}: ${drifted.length} of ${checked} changed outside the stack.`,
  ];
  if (drifted.length > 0) lines.push('', ...drifted.flatMap((each) => driftedLines(each, palette)));
  if (unchecked.length > 0)
    lines.push('', plain(`Not checked: ${unchecked.map(({ logicalId }) => logicalId).join(', ')}`));
  return [...lines, ...problems.map((problem) => plain(`The detection failed: ${problem}`))];
}

export interface DriftCheck {
  readonly report: {
    stackName: string;
    drifted: boolean;
    resources: readonly Checked[];
    problems: readonly string[];
  };
  readonly lines: readonly string[];
  /** The exit status. */
  readonly status: number;
}

export async function checkDrift(client: Client, name: string, palette: Palette): Promise<DriftCheck> {
  const { StackId: stackId = '', StackName: stackName = '' } = await requireStack(client, name);
  const tree = await resourcesUnder(client, stackId);
  const results = new Map<string, Result>();
  const failures = [await detect(client, stackId, '', results)];
  for (const { logicalId, physicalId } of tree.filter(({ type }) => type === STACK_TYPE)) {
    failures.push(await detect(client, physicalId, `${logicalId}/`, results));
  }
  const problems = failures.filter((failure) => failure !== undefined);
  const resources = tree
    .filter(({ type }) => type !== STACK_TYPE)
    .map((resource) => ({ ...resource, ...(results.get(resource.logicalId) ?? UNCHECKED) }));

  const drifted = resources.some(hasDrifted);
  const quiet = problems.length > 0 ? EXIT.failed : EXIT.done;
  return {
    report: { stackName, drifted, resources, problems },
    lines: reportLines(stackName, resources, problems, palette),
    status: drifted ? EXIT.danger : quiet,
  };
}

export async function drift(name: string, options: ClientOptions & FormatOptions): Promise<number> {
  const terminal = new Terminal(options);
  const { report, lines, status } = await checkDrift(await connect(options), name, terminal.palette);
  if (options.format === 'json') printJson({ formatVersion: 1, ...report });
  else terminal.say(lines);
  return status;
}
