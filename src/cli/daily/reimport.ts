import type { ResourceToImport } from '@aws-sdk/client-cloudformation';
import { awsCatalog } from '../../catalog/catalog.ts';
import { partsOf } from '../../features/generator/identifiers.ts';
import type { Orphan } from '../../features/orphans/ledger.ts';
import { connect } from '../client/connect.ts';
import { findStack, whereIs } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import { Terminal, type FormatOptions } from '../output/terminal.ts';
import { givenParameters, open } from '../plan/input/load.ts';
import type { InputOptions } from '../plan/input/options.ts';
import type { SubmissionOptions } from './change-set.ts';
import { checkDeployable } from './deploy.ts';
import { importResources } from './import.ts';
import { findOrphan } from './orphans.ts';
import { finish } from './outcome.ts';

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
  return { LogicalResourceId, ResourceType: type, ResourceIdentifier: partsOf(awsCatalog, type, identifier) };
}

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
  return finish(await importResources(client, terminal, options, side, ResourcesToImport), options);
}
