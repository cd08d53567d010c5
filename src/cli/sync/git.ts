import { spawnSync } from 'node:child_process';
import { MOST_BYTES } from '../plan/input/files.ts';

const TIME_LIMIT_MS = 10 * 60_000;

/** A hook that runs this command exports these, and they would point git at the hook's own repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|NAMESPACE|QUARANTINE_PATH)$/;

export interface GitResult {
  readonly succeeded: boolean;
  readonly output: Buffer;
  readonly complaint: string;
}

/** Runs the system's git, which never asks a question. */
export function git(args: readonly string[]): GitResult {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const settings = ['-c', 'protocol.ext.allow=never', '-c', 'gc.autoDetach=false'];
  const { error, status, stdout, stderr } = spawnSync('git', [...settings, ...args], {
    env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0' },
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 * MOST_BYTES,
    timeout: TIME_LIMIT_MS,
  });
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === 'ETIMEDOUT') return { succeeded: false, output: stdout, complaint: 'It did not answer.' };
  if (error && code !== 'ENOBUFS')
    throw new Error(`sync needs git, which could not be run: ${error.message}`);
  return { succeeded: !error && status === 0, output: stdout, complaint: stderr.toString().trim() };
}
