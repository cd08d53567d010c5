import { execFile, execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { freePort, Service } from './process.ts';

const run = promisify(execFile);
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export interface Started {
  readonly service: Service;
  /** A URL, or a host and a port: what others are given to reach it. */
  readonly address: string;
}

/** PostgreSQL refuses to run as root. */
function unprivileged(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const idOf = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']).toString());
  return { uid: idOf('-u'), gid: idOf('-g') };
}

/** It asks for no password, so it is for loopback alone. */
export async function startPostgres(folder: string): Promise<Started> {
  const data = join(folder, 'postgres');
  const options = { ...unprivileged(), cwd: folder };
  if (!existsSync(join(data, 'PG_VERSION'))) {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    if (options.uid !== undefined) chownSync(data, options.uid, options.gid ?? options.uid);
    await run(
      'initdb',
      ['-D', data, '-U', 'formwork', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
      options,
    ).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT' ? new Error('initdb is not on the PATH. See docs/cluster.md.') : error;
    });
  }
  const port = await freePort();
  const service = new Service({
    command: 'postgres',
    args: ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', ''],
    options,
    isReady: (output) => output.includes('ready to accept connections'),
  });
  return { service: await service.start(), address: `postgres://formwork@127.0.0.1:${port}/postgres` };
}

/** With no folder it keeps its state in memory. */
export async function startTemporal(folder?: string): Promise<Started> {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  // Otherwise it asks an outside host for newer versions.
  const options = { env: { ...process.env, TEMPORAL_VERSION_CHECK_DISABLED: '1' } };
  const kept = folder === undefined ? [] : ['--db-filename', join(folder, 'temporal.db')];
  const service = new Service({
    command: 'temporal',
    args: ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(port), ...kept],
    options,
    isReady: (output) => new RegExp(`Server: +\\S+:${port}`).test(output),
  });
  return { service: await service.start(), address };
}

export async function startFormwork(options: readonly string[], port?: number): Promise<Started> {
  const chosen = port ?? (await freePort());
  const service = new Service({
    command: process.execPath,
    args: [CLI, 'serve', '--port', String(chosen), ...options],
    isReady: (output) => output.includes('Formwork listening'),
  });
  return { service: await service.start(), address: `http://127.0.0.1:${chosen}` };
}
