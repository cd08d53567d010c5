import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll } from 'vitest';

/** A moto server on loopback for the tests of one file. It has its `url` once they begin. */
export function motoServer() {
  const moto = { url: '' };
  let child;
  beforeAll(async () => {
    child = spawn('moto_server', ['--host', '127.0.0.1', '--port', '0'], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    moto.url = await new Promise((resolve, reject) => {
      child.once('error', () =>
        reject(new Error('This test needs moto_server. Try: pip install "moto[server]"')),
      );
      child.stderr.on('data', (chunk) => {
        const url = /Running on (http:\/\/[\d.:]+)/.exec(String(chunk))?.[1];
        if (url) resolve(url);
      });
    });
  });
  afterAll(async () => {
    if (child.kill()) await once(child, 'exit');
  });
  return moto;
}
