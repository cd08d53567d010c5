import { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { awsCatalog } from '../../src/catalog/catalog.ts';
import { createOutsideCloud } from '../../src/providers/outside/cloud.ts';
import { roleKeys, stsReply } from './relay.ts';
import { ManualClock, seededEntropy } from './seeded.ts';

export const KEYS = { accessKeyId: 'test', secretAccessKey: 'test' };

/** A clock on which every wait is over at once. */
export class HastyClock extends ManualClock {
  pauses = [];

  at(time, wake) {
    this.pauses.push(time - this.time);
    this.moveTo(time);
    queueMicrotask(wake);
    return () => undefined;
  }
}

export function outsideCloud(options) {
  const [clock, warnings] = [new HastyClock(), []];
  const settings = {
    catalog: awsCatalog,
    clock,
    entropy: seededEntropy(1),
    credentials: async () => KEYS,
    warn: (line) => warnings.push(line),
    ...options,
  };
  const cloud = createOutsideCloud(settings);
  onTestFinished(() => cloud.close());
  return { cloud, clock, warnings, settings };
}

export function refusal(status, code, message = 'No.') {
  return { status, headers: { 'x-amzn-errortype': code }, body: { __type: code, message } };
}

/** A request handler that sends nothing. It answers for STS itself, and hands every other call to `answer`. */
export function fakeNetwork(answer, { account = '123456789012', now = () => 0 } = {}) {
  const calls = [];
  const answerSts = (action) => {
    if (action === 'GetCallerIdentity') return stsReply(action, `<Account>${account}</Account>`);
    const key = `ROLE${calls.filter(({ operation }) => operation === action).length}`;
    return roleKeys(action, key, now() + 3_600_000);
  };
  async function handle({ hostname, port, path, headers, body = '' }) {
    const text = typeof body === 'string' ? body : new TextDecoder().decode(body);
    const [, key, service] = /Credential=([^/]+)\/[^/]+\/[^/]+\/([^/]+)/.exec(headers.authorization);
    const operation = headers['x-amz-target']?.split('.')[1] ?? new URLSearchParams(text).get('Action');
    const input = text.startsWith('{') ? JSON.parse(text) : text;
    const call = { host: port ? `${hostname}:${port}` : hostname, path, key, service, operation, input };
    calls.push(call);
    const reply = service === 'sts' ? answerSts(operation) : await answer(call);
    const sent = typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body ?? {});
    const response = { statusCode: reply.status ?? 200, headers: reply.headers ?? {} };
    return { response: { ...response, body: Readable.from([Buffer.from(sent)]) } };
  }
  return { requestHandler: { handle }, calls, made: () => calls.filter(({ service }) => service !== 'sts') };
}
