import type { Stack } from '@aws-sdk/client-cloudformation';
import type { TemplateSource } from '../../plan/offline/inputs.ts';
import type { PlanChange } from '../../plan/offline/plan.ts';
import { parseDocument } from '../../template/document.ts';
import { readTemplate } from '../../template/read-template.ts';
import { connect, type Client } from '../client/connect.ts';
import type { ClientOptions } from '../client/options.ts';
import { listImporters, requireStack, whereIs } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import {
  table,
  Terminal,
  type ConsentOptions,
  type FormatOptions,
  type Palette,
} from '../output/terminal.ts';
import { loadAgainstStack } from '../plan/input/load.ts';
import { planOf } from '../plan/library.ts';
import { counted } from '../plan/output/wording.ts';
import { EventFeed } from './event-feed.ts';
import { conclude, finish, stateOf } from './outcome.ts';
import { watch } from './progress.ts';
import { resourcesUnder, type TreeResource } from './tree.ts';

export interface DestroyOptions extends ClientOptions, ConsentOptions, FormatOptions {
  readonly abandon?: boolean;
}

interface Doomed extends TreeResource {
  readonly data: PlanChange['data'] | 'unknown';
}

/** A template must have a resource, so this is the nearest to an empty one. */
const NEARLY_EMPTY = JSON.stringify({
  Resources: { FormworkNothing: { Type: 'AWS::CloudFormation::WaitConditionHandle' } },
});

/** Worst first. */
const FATES: Record<Doomed['data'], [colour: keyof Palette, text: string]> = {
  lost: ['red', 'deleted, with its data'],
  unknown: ['red', 'deleted, with any data'],
  snapshot: ['yellow', 'deleted; a snapshot stays'],
  retained: ['green', 'retained'],
  unaffected: ['dim', 'deleted'],
};

/** A plan tells only of data, so it does not say that a resource without any is retained. */
async function retainedIn(source: TemplateSource, prefix: string): Promise<string[]> {
  const retained: string[] = [];
  for (const { logicalId, attributes } of readTemplate(parseDocument(source.text)).resources.values()) {
    const { DeletionPolicy: policy } = attributes;
    if (policy === 'Retain' || policy === 'RetainExceptOnCreate') retained.push(prefix + logicalId);
    const child = await source.child({ logicalId, url: '' });
    if (child) retained.push(...(await retainedIn(child, `${prefix}${logicalId}/`)));
  }
  return retained;
}

/** Deleting a stack goes by the same policies as removing all its resources from the template. */
async function fatesIn(client: Client, stackId: string): Promise<Map<string, PlanChange['data']>> {
  try {
    const inputs = await loadAgainstStack(client, stackId, { body: NEARLY_EMPTY }, {});
    const { changes } = await planOf({ ...inputs, stackPolicy: undefined });
    const retained = inputs.before ? await retainedIn(inputs.before.source, '') : [];
    return new Map([
      ...changes.map(({ logicalId, data }) => [logicalId, data] as const),
      ...retained.map((logicalId) => [logicalId, 'retained'] as const),
    ]);
  } catch {
    // A stack whose template cannot be planned must still be deletable. Its resources show as unknown.
    return new Map();
  }
}

/** A nested stack that is retained keeps all that is in it. */
function fateOf(logicalId: string, fates: ReadonlyMap<string, PlanChange['data']>): Doomed['data'] {
  const steps = logicalId.split('/');
  const isKept = steps.some((_, at) => fates.get(steps.slice(0, at + 1).join('/')) === 'retained');
  return isKept ? 'retained' : (fates.get(logicalId) ?? 'unknown');
}

async function checkDestroyable(client: Client, stack: Stack, { abandon }: DestroyOptions): Promise<void> {
  const { StackName: name, StackStatus: status, Outputs = [] } = stack;
  if (stack.EnableTerminationProtection) {
    throw new Error(
      `The stack ${name} has termination protection. Turn it off with:\naws cloudformation update-termination-protection --no-enable-termination-protection --stack-name ${name}`,
    );
  }
  if (abandon && status !== 'DELETE_FAILED')
    throw new Error(`--abandon is for a stack in DELETE_FAILED, and ${name} is in ${status}.`);
  for (const { ExportName } of Outputs) {
    const importers = ExportName === undefined ? [] : await listImporters(client, ExportName);
    if (importers.length > 0)
      throw new Error(
        `The stack ${name} cannot be deleted while its export ${ExportName} is imported by ${importers.join(', ')}.`,
      );
  }
}

function doomedLines(doomed: readonly Doomed[], palette: Palette): string[] {
  const rows = Object.entries(FATES).flatMap(([fate, [colour, text]]) =>
    doomed
      .filter(({ data }) => data === fate)
      .map(({ logicalId, type }) => [
        `  ${plain(logicalId)}`,
        palette.dim(plain(type)),
        palette[colour](text),
      ]),
  );
  return rows.length > 0 ? table(rows) : ['  It holds no resources.'];
}

export async function destroy(name: string, options: DestroyOptions): Promise<number> {
  const client = await connect(options);
  const terminal = new Terminal(options);
  const stack = await requireStack(client, name);
  const { StackId: stackId = '', StackName: stackName } = stack;
  await checkDestroyable(client, stack, options);
  const fates = await fatesIn(client, stackId);
  const resources = (await resourcesUnder(client, stackId)).map((resource): Doomed => ({
    ...resource,
    data: fateOf(resource.logicalId, fates),
  }));
  terminal.say([
    `Destroying ${stackName} in ${whereIs(client)}`,
    '',
    ...doomedLines(resources, terminal.palette),
    '',
  ]);
  if (stack.ParentId)
    terminal.say([
      terminal.palette.yellow('It is nested: its parent cannot be updated once it is gone.'),
      '',
    ]);

  const losses = resources.filter(({ data }) => data === 'lost').length;
  const question = `${losses > 0 ? `The data in ${counted(losses, 'resource')} will be lost. ` : ''}Destroy ${stackName}?`;
  if (!(await terminal.confirm(question, options)))
    return finish({ result: 'stopped', ...stateOf(stack) }, options, { resources });
  const feed = await EventFeed.fromNow(client, stackId);
  await client.cloudFormation.deleteStack({
    StackName: stackId,
    DeletionMode: options.abandon ? 'FORCE_DELETE_STACK' : undefined,
  });
  const ending = await watch(client, stack, feed, terminal);
  return finish(await conclude(client, ending, 'DELETE_COMPLETE', terminal), options, { resources });
}
