import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { Server as NetServer, type AddressInfo } from 'node:net';
import { isLoopback } from '../../api/guards.ts';
import type { ServerOptions } from './options.ts';

/** SDKs keep idle connections for up to a minute, and fail a request if one is closed under it. */
const SETTINGS = { keepAliveTimeout: 120_000 };
const LOOPBACK = '127.0.0.1';

export interface Listeners {
  readonly url: string;
  /** Plain HTTP on loopback, for functions and `formwork backup`. It asks for the same keys. */
  readonly localUrl: string;
  /** Takes no more connections, and ends those that are left once `drained` has resolved. */
  close(drained: Promise<void>): Promise<void>;
}

async function secureServer(certFile: string, keyFile: string, listener: RequestListener): Promise<Server> {
  const https = await import('node:https');
  try {
    return https.createServer(
      { ...SETTINGS, cert: readFileSync(certFile), key: readFileSync(keyFile) },
      listener,
    );
  } catch (error) {
    throw new Error(
      `HTTPS cannot be served with ${certFile} and ${keyFile}: ${(error as Error).message}. They must be a certificate and its unencrypted key, in PEM.`,
    );
  }
}

/** Returns the host and port, as in a URL. */
async function bind(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new Error(
      `Port ${port} is already in use. Stop what listens there, or choose another with --port.`,
    );
  }
  return `${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

export async function listen(options: ServerOptions, listener: RequestListener): Promise<Listeners> {
  const { host = LOOPBACK, port = 4566, tlsCert, tlsKey } = options;
  const isSecure = tlsCert !== undefined && tlsKey !== undefined;
  const main = isSecure ? await secureServer(tlsCert, tlsKey, listener) : createServer(SETTINGS, listener);
  const url = `${isSecure ? 'https' : 'http'}://${await bind(main, host, port)}`;
  const local = isSecure || !isLoopback(host) ? createServer(SETTINGS, listener) : undefined;
  const servers = local ? [main, local] : [main];
  return {
    url,
    localUrl: local ? `http://${await bind(local, LOOPBACK, 0)}` : url,
    async close(drained) {
      const closings = servers.map(async (server) => {
        // `close` would also cut off a reply that is still on its way to a slow reader.
        NetServer.prototype.close.call(server);
        await drained;
        server.closeAllConnections();
        server.close();
      });
      await Promise.all(closings);
    },
  };
}
