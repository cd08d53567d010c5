import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server on loopback that notes each call. What `answer` gives no reply to goes on to `target`. */
export async function relay({ target = '', answer = (_call) => undefined } = {}) {
  const calls = [];
  async function handle(request, response) {
    const { method, headers, url: path } = request;
    const body = await buffer(request);
    const [, key, service] =
      /Credential=([^/]+)\/[^/]+\/[^/]+\/([^/]+)/.exec(headers.authorization ?? '') ?? [];
    const operation =
      headers['x-amz-target']?.split('.')[1] ?? new URLSearchParams(String(body)).get('Action') ?? path;
    const call = { key, service, operation, body: String(body) };
    calls.push(call);
    const reply = answer(call) ?? (target ? undefined : { status: 404 });
    if (reply === 'hang up') return request.socket.destroy();
    if (reply) {
      const text = typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body ?? {});
      return response.writeHead(reply.status ?? 200, reply.headers).end(text);
    }
    const [passed] = await once(forward(target + path, { method, headers }).end(body), 'response');
    return passed.pipe(response.writeHead(passed.statusCode, passed.headers));
  }
  const server = createServer((request, response) => void handle(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, calls };
}

export function stsReply(action, result) {
  return { body: `<${action}Response><${action}Result>${result}</${action}Result></${action}Response>` };
}

export function roleKeys(action, key, expiry = Date.now() + 3_600_000) {
  const until = new Date(expiry).toISOString();
  const keys = `<AccessKeyId>${key}</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>`;
  return stsReply(action, `<Credentials>${keys}<Expiration>${until}</Expiration></Credentials>`);
}
