import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { freePort } from '../cluster/process.ts';
import { Client } from './client.ts';
import { cpuMsOf } from './processor-time.ts';

export const CLI = process.env.FORMWORK_CLI ?? 'dist/cli.js';

export interface Server {
  readonly url: string;
  readonly client: Client;
  /** From launch to the first answer. */
  readonly startMs: number;
  readonly residentMiB: () => number;
  /** Processor time so far. Known only on Linux. */
  readonly cpuMs: () => number;
}

/** A command that serves on a port of loopback, in the foreground. */
export type Launcher = (port: number) => readonly [string, ...string[]];

export const moto: Launcher = (port) => ['moto_server', '-H', '127.0.0.1', '-p', String(port)];

export function formwork(folder: string, ...options: string[]): Launcher {
  return (port) => [process.execPath, CLI, 'serve', '--port', String(port), '--data-dir', folder, ...options];
}

export async function withServer<T>(launcher: Launcher, use: (server: Server) => Promise<T>): Promise<T> {
  const port = await freePort();
  const [command, ...args] = launcher(port);
  const start = performance.now();
  const child = spawn(command, args, { stdio: 'ignore' });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const url = `http://127.0.0.1:${port}`;
  const client = new Client(url);
  const answers = (): Promise<boolean> => client.call('ListExports').then(Boolean, () => false);
  const residentMiB = (): number =>
    Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024;
  try {
    while (!(await answers())) {
      if (child.exitCode !== null)
        throw new Error(`${[command, ...args].join(' ')} ended before it answered.`);
      await pause(2);
    }
    return await use({
      url,
      client,
      startMs: performance.now() - start,
      residentMiB,
      cpuMs: () => cpuMsOf(child.pid),
    });
  } finally {
    client.close();
    child.kill();
    await exited;
  }
}

export async function withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'formwork-bench-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function withFormwork<T>(options: readonly string[], use: (server: Server) => Promise<T>): Promise<T> {
  return withFolder((folder) => withServer(formwork(folder, ...options), use));
}
