import type { ResourceDetail, Stack } from '@aws-sdk/client-cloudformation';
import { documentOf } from '../../features/rehearsal/local-templates.ts';
import { checkStackName } from '../../features/stacks/new-stack.ts';
import type { Side } from '../../plan/offline/inputs.ts';
import { readOutline } from '../../template/read-template.ts';
import type { ParameterDefinition } from '../../template/template.ts';
import { connect, type Client } from '../client/connect.ts';
import { findStack } from '../client/stacks.ts';
import { checkDeployable } from '../daily/deploy.ts';
import { checkDrift } from '../daily/drift.ts';
import { finish } from '../daily/outcome.ts';
import { plain } from '../output/plain.ts';
import { EXIT, printJson, table, Terminal } from '../output/terminal.ts';
import { givenParameters, open } from '../plan/input/load.ts';
import { counted } from '../plan/output/wording.ts';
import { choose, labelOf } from './choose.ts';
import { checkWritable, pathsFor, readList, writeFiles, type Paths } from './files.ts';
import { generate, type Generated } from './generate.ts';
import { importAll } from './import.ts';
import type { AdoptOptions } from './options.ts';

/** What the template may lack. Resources of one type mostly lack the same. */
function omissionsOf({ ResourceType, Warnings = [] }: ResourceDetail): string[] {
  const paths = Warnings.filter(({ Type }) => Type === 'UNSUPPORTED_PROPERTIES')
    .flatMap(({ Properties = [] }) => Properties)
    .map(({ PropertyPath }) => PropertyPath);
  const unread = Warnings.flatMap(({ Properties = [] }) => Properties).filter(
    ({ PropertyPath }) => PropertyPath === '*',
  );
  return [paths.join(', '), ...unread.map(({ Description }) => Description)]
    .filter(Boolean)
    .map((omission) => plain(`  ${ResourceType}: ${omission}`));
}

function tell(terminal: Terminal, { template }: Paths, { written, leftOut }: Generated): void {
  const { yellow, dim } = terminal.palette;
  const rows = written.map((each) => [`  ${each.LogicalResourceId}`, dim(plain(labelOf(each)))]);
  if (rows.length > 0)
    terminal.say(['', `Wrote ${counted(rows.length, 'resource')} to ${template}:`, ...table(rows)]);
  const omissions = [...new Set(written.flatMap(omissionsOf))];
  if (omissions.length > 0)
    terminal.say(['', 'These cannot be read. Add any that was set, before the first update:', ...omissions]);
  if (leftOut.length > 0)
    terminal.say([
      '',
      ...leftOut.map((each) => yellow(plain(`Left out: ${labelOf(each)}. ${each.ResourceStatusReason}`))),
    ]);
  terminal.say('');
}

/** Gives undefined if there is nothing to adopt. */
async function write(
  client: Client,
  terminal: Terminal,
  options: AdoptOptions,
  base: Stack | undefined,
): Promise<Generated | undefined> {
  const paths = pathsFor(options);
  checkWritable(paths, options);
  const chosen = await choose(client, terminal, options);
  if (chosen.length === 0) return undefined;
  const StackName = base?.StackStatus === 'REVIEW_IN_PROGRESS' ? undefined : base?.StackId;
  const generated = await generate(client, chosen, {
    StackName,
    Format: /\.json$/i.test(paths.template) ? 'JSON' : 'YAML',
  });
  const resources = generated.written.map(({ ResourceType, LogicalResourceId, ResourceIdentifier }) => ({
    ResourceType,
    LogicalResourceId,
    ResourceIdentifier,
  }));
  if (resources.length > 0) writeFiles(paths, generated.text, resources, options);
  tell(terminal, paths, generated);
  return resources.length > 0 ? generated : undefined;
}

function unanswered({ source, parameters }: Side, existing: Stack | undefined): ParameterDefinition[] {
  const deployed = new Set(existing?.Parameters?.map(({ ParameterKey }) => ParameterKey));
  return [...readOutline(documentOf(source)).parameters.values()].filter(
    (each) => each.default === undefined && !parameters.has(each.name) && !deployed.has(each.name),
  );
}

function checkOptions({
  resume,
  type,
  id,
  tag,
  related,
  overwrite,
  import: imports,
  stack,
}: AdoptOptions): void {
  checkStackName(stack);
  if (resume && (type || id || tag || related || overwrite || !imports))
    throw new Error(
      '--resume imports the files as they are, so it does not go with options that choose resources or write.',
    );
}

export async function adopt(options: AdoptOptions): Promise<number> {
  checkOptions(options);
  const { stack: stackName } = options;
  const [paths, parameters] = [pathsFor(options), givenParameters(options)];
  const [client, terminal] = [await connect(options), new Terminal(options)];
  const existing = await findStack(client, stackName);
  if (existing) checkDeployable(existing);
  const generated = options.resume ? undefined : await write(client, terminal, options, existing);
  if (!options.resume && !generated)
    throw new Error(
      'There is nothing to adopt: nothing matches that belongs to no stack and can be imported.',
    );

  const side = { source: open(paths.template, 'after').source, parameters };
  const resources = readList(paths);
  const missing = unanswered(side, existing);
  const leftOut =
    generated?.leftOut.map((each) => ({ resource: labelOf(each), reason: each.ResourceStatusReason })) ?? [];
  const facts = {
    template: paths.template,
    resources,
    leftOut,
    missingParameters: missing.map(({ name }) => name),
  };
  if (missing.length > 0 || !options.import) {
    const needs = missing.map(({ name, description = '' }) => [`  ${name}`, plain(description)]);
    if (needs.length > 0)
      terminal.say(['The template needs values that only you have:', ...table(needs), '']);
    const values = missing.map(({ name }) => ` ${name}=...`).join('');
    terminal.say(
      `Nothing is imported yet. To go on: formwork adopt --resume --stack ${stackName} --output ${paths.template}${values && ' --parameters'}${values}`,
    );
    if (options.format === 'json') printJson({ formatVersion: 1, result: 'written', stackName, ...facts });
    return options.import ? EXIT.danger : EXIT.done;
  }

  const outcome = await importAll(client, terminal, options, side, resources);
  if (outcome.result === 'failed') return finish(outcome, options, facts);
  const { status, lines, report } = await checkDrift(client, stackName, terminal.palette);
  terminal.say(lines);
  finish(outcome, options, { ...facts, drifted: report.drifted });
  return status;
}
