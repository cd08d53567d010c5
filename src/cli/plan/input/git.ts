import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { dirname, relative, resolve, sep } from 'node:path';
import { DISK, MOST_BYTES, textOf, tooLarge, type Folders } from './files.ts';

const KINDS = new Map<string, 'file' | 'folder'>([
  ['blob', 'file'],
  ['tree', 'folder'],
]);

function git(folder: string, ...args: string[]): SpawnSyncReturns<Buffer> {
  return spawnSync('git', ['-C', folder, ...args], { maxBuffer: MOST_BYTES });
}

function commitOf(ref: string, folder: string): string {
  const found = git(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  if (found.error) throw new Error(`--against needs git, which could not be run: ${found.error.message}`);
  if (found.status === 0) return found.stdout.toString().trim();
  const shallow = 'There is no such commit. In a shallow clone, fetch it first.';
  throw new Error(`git:${ref}: ${found.stderr.toString().trim() || shallow}`);
}

/** The files of one commit, in the repository that holds `near`, under the paths that they have on disk. */
export function filesAt(ref: string, near: string): Folders {
  const folder = resolve(DISK.kindOf(near) === 'folder' ? near : dirname(near));
  const commit = commitOf(ref, folder);
  const objectOf = (path: string): string => `${commit}:./${relative(folder, path).replaceAll(sep, '/')}`;
  const nameOf = (path: string): string => `${ref}:${path}`;
  return {
    nameOf,
    kindOf: (path) => KINDS.get(git(folder, 'cat-file', '-t', objectOf(path)).stdout.toString().trim()),
    list(path) {
      const { stdout } = git(folder, 'ls-tree', '--full-tree', '--name-only', '-z', objectOf(path));
      return stdout.toString().split('\0').filter(Boolean);
    },
    read(path) {
      const { error, status, stdout } = git(folder, 'cat-file', 'blob', objectOf(path));
      if (error) throw tooLarge(nameOf(path));
      if (status !== 0)
        throw new Error(
          `${nameOf(path)}: There is no such file in that commit. If the stack is new, there is no update to plan; if the file has moved, give both files.`,
        );
      return textOf(nameOf(path), stdout);
    },
  };
}
