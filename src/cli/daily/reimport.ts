import type { ResourceToImport } from '@aws-sdk/client-cloudformation';
import { awsCatalog } from '../../catalog/catalog.ts';
import type { Orphan } from '../../features/orphans/ledger.ts';
import { connect } from '../client/connect.ts';
import { findStack, whereIs } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import { Terminal, type FormatOptions } from '../output/terminal.ts';
import { givenParameters, open } from '../plan/input/load.ts';
import type { InputOptions } from '../plan/input/options.ts';
import { execute, requestFor, submit, withdraw, type SubmissionOptions } from './change-set.ts';
import { checkDeployable } from './deploy.ts';
import { findOrphan } from './orphans.ts';
import { conclude, finish } from './outcome.ts';
import { failureLines } from './root-cause.ts';

export interface ReimportOptions extends Omit<InputOptions, 'stack'>, SubmissionOptions, FormatOptions {
  readonly as?: string;
}

function resourceToImport(
  { type, identifier, snapshotId }: Orphan,
  LogicalResourceId: string,
): ResourceToImport {
  if (snapshotId !== undefined) {
    throw new Error(
      `Only the snapshot ${snapshotId} is left, and that cannot be imported. Declare a resource that is restored from it.`,
    );
  }
  const keys = awsCatalog(type)?.identifiedBy ?? [];
  const parts = keys.length > 1 ? identifier.split('|') : [identifier];
  const ResourceIdentifier = Object.fromEntries(keys.map((key, at) => [key, parts[at] ?? '']));
  return { LogicalResourceId, ResourceType: type, ResourceIdentifier };
}

/** An import changes no resource, so nothing is asked. */
export async function reimport(name: string, template: string, options: ReimportOptions): Promise<number> {
  const side = { source: open(template, 'after').source, parameters: givenParameters(options) };
  const client = await connect(options);
  const terminal = new Terminal(options);
  const orphan = await findOrphan(client, name);
  const logicalId = options.as ?? orphan.logicalId;
  const ResourcesToImport = [resourceToImport(orphan, logicalId)];
  const existing = await findStack(client, options.stack);
  if (existing) checkDeployable(existing);

  terminal.say([
    plain(`Importing ${orphan.physicalId} as ${logicalId} of ${options.stack} in ${whereIs(client)}`),
    '',
  ]);
  const request = await requestFor(client, side, existing, options);
  const submitted = await submit(
    client,
    { ...request, ChangeSetType: 'IMPORT', ResourcesToImport },
    !existing,
  );
  const { failures } = submitted;
  if (failures.length > 0) {
    await withdraw(client, submitted);
    terminal.say(failureLines(failures, terminal.palette));
    return finish({ result: 'failed', stackName: options.stack, failures }, options);
  }
  return finish(
    await conclude(client, await execute(client, submitted, terminal), 'IMPORT_COMPLETE', terminal),
    options,
  );
}
