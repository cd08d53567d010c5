import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { ApiError } from '../../model/service.ts';
import type { WireReply, WireRequest } from '../exchange.ts';
import { OWN_PREFIX } from '../own/route.ts';
import { ASSETS_PREFIX } from './paths.ts';

const TYPES = new Map([
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
]);
const ASSET_NAME = /^assets\/\w[\w.-]*$/;

const GUARDS = {
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

const SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

async function builtFile(name: string): Promise<Buffer | undefined> {
  try {
    return await readFile(createRequire(import.meta.url).resolve(`#console/${name}`));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

async function page(needsKey: boolean): Promise<WireReply> {
  const html = await builtFile('index.html');
  if (!html) throw new ApiError('NotFound', 'The console has not been built. Run `npm run build`.', 404);
  const headers = {
    ...GUARDS,
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-store',
    'content-security-policy': SECURITY_POLICY,
  };
  const body = html.toString().replace('__NEEDS_KEY__', String(needsKey));
  return { status: 200, headers, body };
}

/** An asset's name holds the hash of its content, so it never goes stale. */
const compressed = new Map<string, Buffer>();

async function gzipped(name: string, bytes: Buffer): Promise<Buffer> {
  const packed = compressed.get(name) ?? (await promisify((await import('node:zlib')).gzip)(bytes));
  compressed.set(name, packed);
  return packed;
}

async function asset({ path, headers }: WireRequest): Promise<WireReply> {
  const name = path.slice(OWN_PREFIX.length);
  const type = TYPES.get(extname(name));
  const bytes = type !== undefined && ASSET_NAME.test(name) ? await builtFile(name) : undefined;
  if (type === undefined || !bytes) throw new ApiError('NotFound', `There is no file ${path}.`, 404);
  const common = {
    ...GUARDS,
    'content-type': type,
    'cache-control': 'public, max-age=31536000, immutable',
    vary: 'accept-encoding',
  };
  if (!/\bgzip\b/.test(String(headers['accept-encoding'])))
    return { status: 200, headers: common, body: bytes };
  return {
    status: 200,
    headers: { ...common, 'content-encoding': 'gzip' },
    body: await gzipped(name, bytes),
  };
}

/** Every view has the same page, whose script reads the address. */
export function consoleFile(request: WireRequest, needsKey: boolean): Promise<WireReply> {
  return request.path.startsWith(ASSETS_PREFIX) ? asset(request) : page(needsKey);
}
