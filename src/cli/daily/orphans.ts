import type { OrphanDeletion } from '../../features/orphans/delete.ts';
import type { Orphan, OrphanPage } from '../../features/orphans/ledger.ts';
import { connect, type Client } from '../client/connect.ts';
import type { ClientOptions } from '../client/options.ts';
import { callOwnRoute } from '../client/own-routes.ts';
import { allPages } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import {
  EXIT,
  printJson,
  shownTime,
  table,
  Terminal,
  type ConsentOptions,
  type FormatOptions,
} from '../output/terminal.ts';

/** Taken from the end, since the ids of one stack begin alike. */
const SHORT_ID_LENGTH = 8;

const CAUSES: Record<Orphan['cause'], string> = {
  retained: 'retained',
  snapshot: 'snapshot',
  'delete-failed': 'delete failed',
  abandoned: 'abandoned',
};

export interface DeleteOrphanOptions extends ClientOptions, ConsentOptions, FormatOptions {
  readonly retained?: boolean;
}

function readLedger(client: Client): Promise<Orphan[]> {
  const readPage = async (nextToken: string | undefined): Promise<OrphanPage & { NextToken?: string }> => {
    const page = await callOwnRoute<OrphanPage>(client, 'orphans', { query: nextToken ? { nextToken } : {} });
    return { ...page, NextToken: page.nextToken };
  };
  return allPages(readPage, (page) => page.orphans);
}

/** By its id, the end of that as the list shows it, or the physical id of its resource. */
export async function findOrphan(client: Client, name: string): Promise<Orphan> {
  const [orphan, ...others] = (await readLedger(client)).filter(
    ({ id, physicalId, snapshotId }) =>
      (name.length >= SHORT_ID_LENGTH && id.endsWith(name)) || (snapshotId ?? physicalId) === name,
  );
  if (!orphan)
    throw new Error(
      `There is no orphan ${name} in ${client.target.region}. "formwork orphans" lists those there are.`,
    );
  if (others.length === 0) return orphan;
  throw new Error(
    `${name} fits several orphans. Give one of these ids: ${[orphan, ...others].map(({ id }) => id).join(', ')}.`,
  );
}

export async function listOrphans(options: ClientOptions & FormatOptions): Promise<number> {
  const client = await connect(options);
  const orphans = await readLedger(client);
  const terminal = new Terminal(options);
  const rows = orphans.map(({ id, cause, stackName, logicalId, type, physicalId, snapshotId, releasedAt }) =>
    [
      id.slice(-SHORT_ID_LENGTH),
      CAUSES[cause],
      `${stackName}/${logicalId}`,
      type,
      shownTime(new Date(releasedAt)),
      snapshotId ?? physicalId,
    ].map(plain),
  );
  const heading = ['Id', 'Cause', 'Was', 'Type', 'Since', 'Resource'].map(terminal.palette.dim);
  if (options.format === 'json') printJson({ formatVersion: 1, orphans });
  else
    terminal.say(
      rows.length > 0
        ? table([heading, ...rows])
        : `No stack has left anything behind in ${client.target.region}.`,
    );
  return EXIT.done;
}

export async function deleteOrphan(name: string, options: DeleteOrphanOptions): Promise<number> {
  const client = await connect(options);
  const terminal = new Terminal(options);
  const orphan = await findOrphan(client, name);
  const { id, type, physicalId, stackName, logicalId, reason } = orphan;
  const request = { id, evenIfRetained: options.retained ?? false };
  const report = (deletion: object, status: number): number => {
    if (options.format === 'json') printJson({ formatVersion: 1, ...deletion, orphan });
    return status;
  };
  // What the server would refuse is better said before the question than after it.
  await callOwnRoute(client, 'orphans/delete', { body: { ...request, dryRun: true } });
  terminal.say([`${physicalId} (${type}) was ${logicalId} in ${stackName}.`, `  ${reason}`].map(plain));
  if (!(await terminal.confirm('Delete it, with any data in it?', options)))
    return report({ result: 'stopped' }, EXIT.danger);

  const deletion = await callOwnRoute<OrphanDeletion>(client, 'orphans/delete', { body: request });
  if (deletion.result === 'failed')
    terminal.say(terminal.palette.red(plain(`It could not be deleted: ${deletion.reason}`)));
  else
    terminal.say(
      plain(`It is deleted.${deletion.snapshotId ? ` The snapshot ${deletion.snapshotId} stays.` : ''}`),
    );
  return report(deletion, deletion.result === 'failed' ? EXIT.failed : EXIT.done);
}
