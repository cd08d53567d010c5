import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { DeliveryFailure, Webhook } from '../model/monitoring.ts';

const TIMEOUT_MS = 10_000;

function failureFor(status: number): DeliveryFailure | undefined {
  if (status >= 200 && status < 300) return undefined;
  if (status >= 300 && status < 400)
    return { problem: `it answered ${status}, and redirects are not followed`, mayPass: false };
  return { problem: `it answered ${status}`, mayPass: status >= 500 || status === 408 || status === 429 };
}

/** Posts JSON. A webhook's URL is often its secret, so no failure quotes it, or what it answered. */
export function webhookAt(url: string, timeoutMs = TIMEOUT_MS): Webhook {
  const send = new URL(url).protocol === 'https:' ? httpsRequest : httpRequest;
  const headers = { 'content-type': 'application/json', 'user-agent': 'Formwork' };
  return (payload, signal) =>
    new Promise((resolve) => {
      const request = send(url, { method: 'POST', headers, signal, agent: false });
      const end = (failure: DeliveryFailure | undefined): void => {
        clearTimeout(timer);
        request.destroy();
        resolve(failure);
      };
      const timer = setTimeout(
        () => end({ problem: `it did not answer in ${timeoutMs} ms`, mayPass: true }),
        timeoutMs,
      );
      request.on('response', ({ statusCode = 0 }) => end(failureFor(statusCode)));
      request.on('error', ({ code = 'an error' }: NodeJS.ErrnoException) =>
        end({ problem: `the connection failed with ${code}`, mayPass: true }),
      );
      request.end(JSON.stringify(payload));
    });
}
