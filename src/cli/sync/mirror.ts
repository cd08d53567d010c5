import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { git, type GitResult } from './git.ts';
import type { Remote } from './remote.ts';

const TIP = 'refs/heads/tip';
const SHA256_DIGITS = 64;

export function short(commit: string): string {
  return commit.slice(0, 12);
}

/** A bare copy of one branch. Nothing is checked out, so no hook or filter of the repository's ever runs. */
export class Mirror {
  private readonly folder: string;

  constructor(
    parent: string,
    private readonly remote: Remote,
    private readonly branch: string,
  ) {
    this.folder = join(parent, 'mirror.git');
  }

  run(...args: string[]): GitResult {
    return git([`--git-dir=${this.folder}`, ...args]);
  }

  /** Brings the copy up to date, and gives the branch's last commit. */
  fetch(): string {
    const { address, shown } = this.remote;
    const ref = `refs/heads/${this.branch}`;
    const listing = this.answered(git(['ls-remote', '--', address, ref]));
    const [announced] = listing.split('\n').flatMap((line) => {
      const [commit = '', name] = line.split('\t');
      return name === ref ? [commit] : [];
    });
    if (announced === undefined) throw new Error(`${shown} has no branch ${this.branch}.`);
    if (!existsSync(this.folder)) this.create(announced.length === SHA256_DIGITS ? 'sha256' : 'sha1');
    if (this.tip() === announced) return announced;
    // Only one sync has this folder, so a lock in it was left by one that was killed.
    for (const lock of [`${TIP}.lock`, 'packed-refs.lock', 'shallow.lock'])
      rmSync(join(this.folder, lock), { force: true });
    const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--update-shallow'];
    this.answered(this.run('fetch', ...options, '--', address, `+${ref}:${TIP}`));
    return this.tip();
  }

  /** Oldest first, with a merge as one commit. Undefined if the branch no longer leads through `from`. */
  commitsAfter(from: string, tip: string): string[] | undefined {
    if (!this.run('merge-base', '--is-ancestor', from, tip).succeeded) return undefined;
    const { output } = this.run('rev-list', '--first-parent', '--reverse', `${from}..${tip}`);
    const commits = output.toString().split('\n').filter(Boolean);
    // After a merge the other way round, these may begin with commits that lack what `from` has deployed.
    const first = commits.findIndex(
      (commit) => this.run('merge-base', '--is-ancestor', from, commit).succeeded,
    );
    return commits.slice(Math.max(first, 0));
  }

  subjectOf(commit: string): string {
    return this.run('log', '-1', '--no-show-signature', '--format=%s', commit).output.toString().trim();
  }

  private tip(): string {
    return this.run('rev-parse', '--verify', '--quiet', TIP).output.toString().trim();
  }

  private create(hash: string): void {
    const draft = `${this.folder}.new`;
    rmSync(draft, { recursive: true, force: true });
    const made = git(['init', '--quiet', '--bare', '--template=', `--object-format=${hash}`, draft]);
    if (!made.succeeded) throw new Error(`git could not make ${draft}: ${made.complaint}`);
    renameSync(draft, this.folder);
  }

  private answered({ succeeded, output, complaint }: GitResult): string {
    if (succeeded) return output.toString();
    throw new Error(`${this.remote.shown} cannot be read.\n${this.remote.withoutCredentials(complaint)}`);
  }
}
