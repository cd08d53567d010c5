import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FILE = 'server.json';

/** How to ask the server that holds a data folder for a copy. Only the folder's owner can read it. */
export interface RunningServer {
  readonly url: string;
  readonly token: string;
}

export function announce(folder: string, server: RunningServer): void {
  withdraw(folder);
  writeFileSync(join(folder, FILE), JSON.stringify(server), { mode: 0o600, flag: 'wx' });
}

export function withdraw(folder: string): void {
  rmSync(join(folder, FILE), { force: true });
}

export function serverOn(folder: string): RunningServer | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, FILE), 'utf8')) as RunningServer;
  } catch {
    return undefined;
  }
}
