import type { IncomingHttpHeaders } from 'node:http';
import type { Writable } from 'node:stream';
import type { Caller } from '../model/service.ts';

/** What is learnt of a request as it is answered, for the log and the metrics. It holds nothing secret. */
export interface Trace {
  keyName?: string;
  operation?: string;
  onlyReads?: boolean;
  errorCode?: string;
}

/** A request before its body is read. */
export interface RequestHead {
  readonly method: string;
  /** Exactly as sent. */
  readonly path: string;
  /** For S3: the path with the bucket in front, if that came in the host name. */
  readonly fullPath: string;
  readonly query: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
  readonly isS3: boolean;
}

/** A request that has passed the guards, with its whole body. */
export interface WireRequest {
  readonly id: string;
  readonly method: string;
  /** Exactly as sent: not decoded, and with any `..` left in. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
  readonly caller: Caller;
  readonly trace?: Trace;
}

export interface WireReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  /** Writes a body that has no end. Returns what to call once its reader has left. */
  readonly stream?: (out: Writable) => () => void;
}
