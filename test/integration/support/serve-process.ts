import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';

export const CLI = process.env.FORMWORK?.split(' ').at(-1) ?? 'dist/cli.js';

/** The built `formwork serve` in a process of its own, on a free port. It is killed when the test ends. */
export async function serveProcess(flags, { env = process.env, stderr = 'inherit' } = {}) {
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...flags], {
    env,
    stdio: ['ignore', 'pipe', stderr],
  });
  const exited = once(child, 'exit');
  const end = async (signal = 'SIGKILL') => {
    child.kill(signal);
    await exited;
  };
  onTestFinished(() => end());
  const [line] = await once(createInterface(child.stdout), 'line');
  const [, endpoint] = /listening on (\S+)/.exec(line);
  return { child, endpoint, end };
}
