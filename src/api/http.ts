import { randomUUID } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { StorageFailure } from '../model/conflict.ts';
import type { Caller } from '../model/service.ts';
import type { Keyring, Sender } from './access/keyring.ts';
import { MEGABYTE, readBody } from './body.ts';
import { isNearConsole } from './console/paths.ts';
import type { Endpoint } from './endpoint.ts';
import type { Endpoints } from './endpoints.ts';
import type { RequestHead, Trace, WireReply, WireRequest } from './exchange.ts';
import {
  anonymousCaller,
  checkHost,
  checkOrigin,
  credentialOf,
  hostNameIn,
  requireCaller,
  type Credential,
} from './guards.ts';
import { tooBusy, type Admission, type Ticket } from './operating/admission.ts';
import type { Logger } from './operating/logger.ts';
import type { Metrics } from './operating/metrics.ts';
import type { OwnEndpoint } from './own/endpoint.ts';
import { OWN_PREFIX } from './own/route.ts';
import { refusalFor } from './refusals.ts';

const LARGEST_REQUEST = 2 * MEGABYTE;
const LARGEST_UPLOAD = 256 * MEGABYTE;

/** Puts a caller in the one account that an outside cloud has. Unless `mayAsk`, it makes no call to that cloud. */
export type AccountBinding = (caller: Caller, mayAsk: boolean) => Promise<Caller>;

export interface Gateway {
  readonly endpoints: Endpoints;
  readonly own: OwnEndpoint;
  /** Absent where signatures are not checked. */
  readonly keyring?: Keyring;
  readonly accounts?: AccountBinding;
  readonly admission: Admission;
  readonly metrics: Metrics;
  /** Runs a request, and holds its answer back until all that it rests on is on disk. */
  durably<T>(work: () => Promise<T>): Promise<T>;
  readonly log: Logger;
  readonly logsRequests: boolean;
}

/** One request, from its first byte to the last of its reply. */
interface Visit {
  readonly id: string;
  readonly request: IncomingMessage;
  readonly trace: Trace;
  ticket?: Ticket;
}

/** An SDK that is pointed at `localhost` puts the bucket in the host name. */
function pathWithBucket(request: IncomingMessage, path: string): string {
  const bucket = /^(.+?)\.(?:s3\.)?localhost$/.exec(hostNameIn(request.headers))?.[1];
  return bucket === undefined || bucket === 's3' ? path : `/${bucket}${path}`;
}

function senderOf({ keyring, own }: Gateway, head: RequestHead, credential: Credential | undefined): Sender {
  const { headers, method, path, query } = head;
  const isOwn = path.startsWith(OWN_PREFIX);
  checkOrigin(headers);
  if (!keyring) checkHost(headers);
  else if (!isOwn || !own.isOpen(method, path)) return keyring.identify(head, credential);
  const caller = isOwn && !credential ? anonymousCaller(query) : requireCaller(credential);
  return { caller, isSenderKnown: true, checkBody: () => undefined };
}

/** A read may have seen writes that were then lost. The store takes none for a while after, so once more will do. */
async function answer(gateway: Gateway, endpoint: Endpoint, wire: WireRequest): Promise<WireReply> {
  try {
    return await gateway.durably(() => endpoint.answer(wire));
  } catch (error) {
    if (!(error instanceof StorageFailure && wire.trace?.onlyReads)) throw error;
    return gateway.durably(() => endpoint.answer(wire));
  }
}

async function replyTo(gateway: Gateway, visit: Visit): Promise<WireReply> {
  const { id, request, trace } = visit;
  const { headers, method = '', url = '' } = request;
  const [, path = '', search] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const query = new URLSearchParams(search);
  const credential = credentialOf(headers, query);
  if (!credential && isNearConsole(method, url, headers.accept))
    return { status: 302, headers: { location: OWN_PREFIX } };
  const isOwn = path.startsWith(OWN_PREFIX);
  const isS3 = !isOwn && credential?.service === 's3';
  const endpoint = isOwn ? gateway.own : await gateway.endpoints.for(credential?.service, headers);
  try {
    const fullPath = isS3 ? pathWithBucket(request, path) : path;
    const sender = senderOf(gateway, { method, path, fullPath, query, headers, isS3 }, credential);
    const ticket = (visit.ticket = gateway.admission.admit());
    const body = await readBody(
      request,
      isS3 && sender.isSenderKnown ? LARGEST_UPLOAD : LARGEST_REQUEST,
      ticket,
    );
    sender.checkBody(body);
    const mayAsk = !isOwn || method !== 'GET';
    const caller = gateway.accounts ? await gateway.accounts(sender.caller, mayAsk) : sender.caller;
    trace.keyName = caller.grant?.name;
    const reply = await answer(gateway, endpoint, {
      id,
      method,
      path: fullPath,
      query,
      headers,
      body,
      caller,
      trace,
    });
    // A slow reader keeps its reply in memory. That of a write is small, and must be sent whatever the load.
    if (trace.onlyReads && !ticket.hold(reply.body?.length ?? 0)) throw tooBusy();
    return reply;
  } catch (error) {
    const refusal = refusalFor(error, id, gateway.log);
    trace.errorCode = refusal.code;
    return endpoint.refuse(refusal, id);
  }
}

function send(response: ServerResponse, { status, headers, body = '' }: WireReply, id: string): void {
  const length = status === 204 || status === 304 ? {} : { 'content-length': Buffer.byteLength(body) };
  response.writeHead(status, { 'x-amzn-requestid': id, ...length, ...headers });
  response.end(body);
}

/** Neither the path nor the query is logged: both can hold a token that stands for a signature. */
function record(gateway: Gateway, { id, request, trace }: Visit, status: number, elapsedMs: number): void {
  const { operation = 'none', keyName, errorCode } = trace;
  gateway.metrics.countRequest(operation, status, elapsedMs / 1000);
  if (!gateway.logsRequests) return;
  const ms = Number(elapsedMs.toFixed(1));
  const words = [id, keyName, operation, status, errorCode, `${ms} ms`].filter((word) => word !== undefined);
  const address = request.socket.remoteAddress;
  const fields = { requestId: id, address, key: keyName, operation, status, code: errorCode, ms };
  gateway.log('info', 'request', words.join(' '), fields);
}

/** Calls `then` once the reply has left, or its reader has. */
function whenSent({ socket }: IncomingMessage, response: ServerResponse, then: () => void): void {
  if (response.writableFinished || socket.destroyed) return then();
  // A reply that waits behind another on its connection is not told when that closes.
  const done = (): void => {
    response.off('close', done);
    socket.off('close', done);
    then();
  };
  response.once('close', done);
  socket.setMaxListeners(0).once('close', done);
}

/** A stream is no request in flight, so a shutdown does not wait for it. */
function beginStream(visit: Visit, response: ServerResponse, { status, headers, stream }: WireReply): void {
  visit.ticket?.release();
  visit.ticket = undefined;
  response.writeHead(status, { 'x-amzn-requestid': visit.id, ...headers });
  if (stream) whenSent(visit.request, response, stream(response));
}

async function serve(gateway: Gateway, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const visit: Visit = { id: randomUUID(), request, trace: {} };
  const startedAt = performance.now();
  try {
    const reply = await replyTo(gateway, visit);
    if (gateway.admission.isClosed) response.setHeader('connection', 'close');
    if (reply.stream) beginStream(visit, response, reply);
    else send(response, reply, visit.id);
    record(gateway, visit, reply.status, performance.now() - startedAt);
  } catch (error) {
    response.destroy();
    refusalFor(error, visit.id, gateway.log);
  } finally {
    const { ticket } = visit;
    if (ticket) whenSent(request, response, () => ticket.release());
  }
}

export function requestListener(gateway: Gateway): RequestListener {
  return (request, response) => void serve(gateway, request, response);
}
