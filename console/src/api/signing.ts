import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

export interface AccessKey {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
}

export interface Signable {
  readonly method: string;
  /** Of characters that need no escape. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly body: string;
  readonly service: string;
  readonly region: string;
}

const ALGORITHM = 'AWS4-HMAC-SHA256';

// WebCrypto is absent on plain HTTP off loopback, so the hashes come from a library.
export function hashOf(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

function escape(text: string): string {
  const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text).replace(/[!'()*]/g, percent);
}

export function canonicalQuery(query: Signable['query'] = {}): string {
  const pairs = Object.entries(query).map(([name, value]) => `${escape(name)}=${escape(value)}`);
  return pairs.sort().join('&');
}

/** The headers of Signature Version 4. They prove the secret without holding it. */
export function signatureHeaders(request: Signable, key: AccessKey): Record<string, string> {
  const moment = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const scope = [moment.slice(0, 8), request.region, request.service, 'aws4_request'];
  const headers = {
    'x-amz-date': moment,
    ...(key.sessionToken !== undefined && { 'x-amz-security-token': key.sessionToken }),
  };
  const signed = Object.entries({ host: location.host, ...headers });
  const names = signed.map(([name]) => name).join(';');
  const canonical = [
    request.method,
    request.path,
    canonicalQuery(request.query),
    ...signed.map(([name, value]) => `${name}:${value}`),
    '',
    names,
    hashOf(request.body),
  ];
  const claim = [ALGORITHM, moment, scope.join('/'), hashOf(canonical.join('\n'))].join('\n');
  const signature = [...scope, claim].reduce<Uint8Array>(
    (outer, part) => hmac(sha256, outer, utf8ToBytes(part)),
    utf8ToBytes(`AWS4${key.secretAccessKey}`),
  );
  const credential = [key.accessKeyId, ...scope].join('/');
  return {
    ...headers,
    authorization: `${ALGORITHM} Credential=${credential}, SignedHeaders=${names}, Signature=${bytesToHex(signature)}`,
  };
}
