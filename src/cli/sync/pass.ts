import { findStack } from '../client/stacks.ts';
import { plain } from '../output/plain.ts';
import { deployCommit } from './deploy-commit.ts';
import { short } from './mirror.ts';
import { catchUp } from './proposal.ts';
import { BadCommit, type Session, type Standing } from './session.ts';
import { stampOf } from './stamp.ts';

async function commitsToDeploy(session: Session, tip: string, retry: boolean): Promise<string[]> {
  const { client, terminal, mirror, bookmark, options } = session;
  const { settled, proposal } = bookmark.position;
  if (proposal) return [];
  if (!settled) return [tip];
  const { commit, result, match } = settled;
  const stack = match && (await findStack(client, options.stack));
  if (match && match.stackId !== stack?.StackId) return [tip];
  if (commit === tip && stack && match?.stamp !== stampOf(stack)) return [tip];
  // A branch may be set back to a commit that was passed over.
  if (commit === tip) return result === 'passed-over' || (retry && result === 'failed') ? [tip] : [];
  const later = mirror.commitsAfter(commit, tip);
  if (!later)
    terminal.say(
      `The branch was rewritten, and no longer has ${short(commit)}. Only its last commit counts.`,
    );
  return later ?? [tip];
}

function passOver({ terminal, bookmark }: Session, commit: string, reasons: readonly string[]): void {
  terminal.say([`Commit ${short(commit)} is passed over:`, ...reasons.map((reason) => `  ${plain(reason)}`)]);
  bookmark.save({ settled: { commit, result: 'passed-over', match: bookmark.position.settled?.match } });
}

/** Takes a commit that has later ones behind it, and so is never held: each of those is planned against the stack. */
async function takeEarlier(session: Session, commit: string, tip: string): Promise<void> {
  try {
    await deployCommit(session, commit, false);
  } catch (error) {
    if (!(error instanceof BadCommit)) throw error;
    return passOver(session, commit, error.message.split('\n'));
  }
  const { proposal } = session.bookmark.position;
  if (!proposal) return;
  await catchUp(session, tip);
  if (session.bookmark.position.settled?.commit !== commit) passOver(session, commit, proposal.objections);
}

/** Looks at the branch once, and deploys what is new on it, in order. */
export async function syncOnce(session: Session, retry: boolean): Promise<Standing> {
  const tip = session.mirror.fetch();
  await catchUp(session, tip);
  for (const commit of await commitsToDeploy(session, tip, retry)) {
    if (commit !== tip) {
      await takeEarlier(session, commit, tip);
      continue;
    }
    await deployCommit(session, tip, true).catch((error: unknown) => {
      if (!(error instanceof BadCommit)) throw error;
      throw new Error(
        `Commit ${short(tip)} cannot be deployed, so the stack was left alone.\n${error.message}`,
      );
    });
  }
  const { settled, proposal } = session.bookmark.position;
  if (proposal)
    return { result: 'held', commit: tip, reasons: proposal.objections, changeSetName: proposal.name };
  return {
    result: settled?.result === 'failed' ? 'failed' : 'in-sync',
    commit: tip,
    reasons: settled?.reasons ?? [],
  };
}
