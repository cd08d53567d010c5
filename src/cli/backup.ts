import { once } from 'node:events';
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { BACKUP_PATH } from '../api/own/route.ts';
import { examine } from '../store/damage.ts';
import type { Log } from '../store/log.ts';
import { openLog, STORE_FILE, StoreInUse } from '../store/open.ts';
import { defaultDataFolder } from './data-folder.ts';
import { serverOn } from './server/running-server.ts';

async function askServer(source: string, file: string): Promise<void> {
  const server = serverOn(source);
  if (!server) throw new Error(`The server on ${source} is starting or stopping. Try again.`);
  const asking = request(server.url + BACKUP_PATH, { method: 'POST', agent: false });
  asking.end(JSON.stringify({ token: server.token, file }));
  const [response] = (await once(asking, 'response')) as [IncomingMessage];
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error((JSON.parse(answer) as { message: string }).message);
}

/** Whoever holds the store's lock makes the copy. */
async function copy(source: string, file: string): Promise<void> {
  let log: Log;
  try {
    log = openLog(source);
  } catch (error) {
    if (error instanceof StoreInUse) return askServer(source, file);
    throw error;
  }
  try {
    log.copyTo(file);
  } finally {
    log.close();
  }
}

function sync(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes `destination` a data folder, and returns the file in it. That has its name only once it is whole. */
export async function backUp(dataDir: string | undefined, destination: string): Promise<string> {
  const source = resolve(dataDir ?? defaultDataFolder());
  const file = resolve(destination, STORE_FILE);
  if (!existsSync(join(source, STORE_FILE)))
    throw new Error(`There is no store in ${source}. Name the server's folder with --data-dir.`);
  // SQLite would apply another store's log to the copy.
  if (existsSync(file) || existsSync(`${file}-wal`))
    throw new Error(`${destination} already holds a store, which was left as it is. Choose a new folder.`);
  mkdirSync(destination, { recursive: true, mode: 0o700 });
  const partial = `${file}.partial-${process.pid}`;
  closeSync(openSync(partial, 'wx', 0o600));
  try {
    await copy(source, partial);
    const { damage } = examine(partial);
    if (damage !== undefined) throw new Error(`The copy is damaged: ${damage}.`);
    sync(partial, 'r+');
  } catch (error) {
    rmSync(partial, { force: true });
    throw new Error(`No backup was made. ${(error as Error).message}`, { cause: error });
  }
  renameSync(partial, file);
  if (process.platform !== 'win32') sync(destination, 'r');
  return file;
}
