import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkStackName } from '../../features/stacks/new-stack.ts';
import { connect, type Client } from '../client/connect.ts';
import type { ClientOptions } from '../client/options.ts';
import type { SubmissionOptions } from '../daily/change-set.ts';
import { defaultDataFolder } from '../data-folder.ts';
import { plain } from '../output/plain.ts';
import { EXIT, printJson, Terminal, type FormatOptions } from '../output/terminal.ts';
import { Bookmark } from './bookmark.ts';
import { checkInside } from './commit-files.ts';
import { Mirror, short } from './mirror.ts';
import { syncOnce } from './pass.ts';
import { carryOut, catchUp, findChangeSet } from './proposal.ts';
import { checkBranch, Remote } from './remote.ts';
import type { Session, Standing } from './session.ts';

export interface SyncOptions extends ClientOptions, SubmissionOptions, FormatOptions {
  readonly branch: string;
  readonly deploymentFile: string;
  readonly once?: boolean;
  readonly interval: string;
  readonly approve?: string;
  readonly retry?: boolean;
  readonly stateDir?: string;
}

const EXITS: Record<Standing['result'], number> = {
  'in-sync': EXIT.done,
  held: EXIT.danger,
  failed: EXIT.failed,
};
const LONGEST_INTERVAL_SECONDS = 86_400;

function intervalOf({ interval }: SyncOptions): number {
  const seconds = Number(interval);
  if (seconds > 0 && seconds <= LONGEST_INTERVAL_SECONDS) return seconds * 1000;
  throw new Error(
    `--interval takes seconds, above 0 and up to ${LONGEST_INTERVAL_SECONDS}, and not "${interval}".`,
  );
}

function folderFor({ target }: Client, remote: Remote, options: SyncOptions): string {
  const { stack, branch, deploymentFile, stateDir = join(defaultDataFolder(), 'sync') } = options;
  const who = target.kind === 'server' ? /^\d{12}$/.exec(target.keys.accessKeyId)?.[0] : target.profile;
  const subject = [
    target.endpoint,
    target.region,
    who,
    stack,
    remote.shown,
    branch,
    posix.normalize(deploymentFile),
  ];
  return join(stateDir, createHash('sha256').update(JSON.stringify(subject)).digest('hex').slice(0, 24));
}

function linesOn({ result, commit, reasons, changeSetName }: Standing, stack: string): string[] {
  const why = reasons.map((reason) => `  ${plain(reason)}`);
  if (result === 'in-sync') return [`The stack ${stack} is in sync with ${short(commit)}.`];
  if (result === 'failed')
    return [
      `Commit ${short(commit)} failed:`,
      ...why,
      'Push a commit that mends it, or try it again with --retry.',
    ];
  return [
    `Commit ${short(commit)} is held:`,
    ...why,
    `To approve it, run this command with --approve ${changeSetName}, or execute that change set.`,
    'Or push a commit that mends it.',
  ];
}

function report(terminal: Terminal, options: SyncOptions, standing: Standing): void {
  terminal.say(linesOn(standing, options.stack));
  if (options.format === 'json') printJson({ formatVersion: 1, stackName: options.stack, ...standing });
}

function notHeld(name: string): Error {
  return new Error(
    `No change set ${name} is waiting for approval. A later commit, or a change to the stack, withdraws one. Run this command without --approve to see how things stand.`,
  );
}

async function approve(session: Session, name: string): Promise<void> {
  await catchUp(session, session.mirror.fetch());
  const { proposal } = session.bookmark.position;
  if (proposal?.name !== name) throw notHeld(name);
  await carryOut(session, proposal);
}

/** The sync that is running has the bookmark. It finds the change set executed, as it would after a reviewer. */
async function approveBesideAnother(client: Client, { stack }: SyncOptions, name: string): Promise<void> {
  const found = name.startsWith('sync-') ? await findChangeSet(client, stack, name) : undefined;
  if (found?.ExecutionStatus !== 'AVAILABLE') throw notHeld(name);
  await client.cloudFormation.executeChangeSet({ ChangeSetName: found.ChangeSetId });
}

/** Says how things stand only when that changes. */
async function keepSyncing(session: Session, options: SyncOptions, intervalMs: number): Promise<never> {
  let said = '';
  for (let retry = options.retry === true; ; retry = false) {
    const outcome = await syncOnce(session, retry).catch((error: Error) => error.message);
    if (JSON.stringify(outcome) !== said) {
      if (typeof outcome === 'string')
        console.error(`formwork: ${outcome.split('\n').map(plain).join('\n')}`);
      else report(session.terminal, options, outcome);
    }
    said = JSON.stringify(outcome);
    await sleep(intervalMs);
  }
}

export async function sync(address: string, options: SyncOptions): Promise<number> {
  const remote = new Remote(address);
  const intervalMs = intervalOf(options);
  if (!options.stack.startsWith('arn:')) checkStackName(options.stack);
  checkBranch(options.branch);
  checkInside(options.deploymentFile);
  const client = await connect(options);
  const terminal = new Terminal(options);
  const folder = folderFor(client, remote, options);
  const bookmark = Bookmark.open(folder);
  if (!bookmark) {
    if (options.approve === undefined)
      throw new Error(`Another sync of this branch to ${options.stack} is running.`);
    await approveBesideAnother(client, options, options.approve);
    terminal.say(`It is approved. To watch it: formwork events ${options.stack} --follow`);
    return EXIT.done;
  }
  try {
    const session = {
      client,
      terminal,
      bookmark,
      options,
      mirror: new Mirror(folder, remote, options.branch),
    };
    if (options.approve !== undefined) await approve(session, options.approve);
    if (!options.once) return await keepSyncing(session, options, intervalMs);
    const standing = await syncOnce(session, options.retry === true && options.approve === undefined);
    report(terminal, options, standing);
    return EXITS[standing.result];
  } finally {
    bookmark.close();
  }
}
