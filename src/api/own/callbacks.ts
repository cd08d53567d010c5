import type { Backend } from '../../features/backend.ts';
import { takeResponse } from '../../features/custom-resources/replies.ts';
import { signalHandle } from '../../features/stacks/signals.ts';
import { HOOK_PAYLOAD_ROUTE } from '../../model/hook.ts';
import { ApiError } from '../../model/service.ts';
import { WAIT_HANDLE_ROUTE } from '../../providers/built-in.ts';
import { RESPONSE_ROUTE } from '../../providers/custom-resources/protocol.ts';
import type { OwnRoute } from './route.ts';

const LARGEST_SIGNAL_BYTES = 4096;

type Receive = (backend: Backend, stackId: string, token: string, body: string) => Promise<void>;

/** A URL that was handed out for a stack. It needs no signature, since its token cannot be guessed. */
function callback(prefix: string, receive: Receive, largestBodyBytes = Infinity): OwnRoute {
  return {
    method: 'PUT',
    path: prefix,
    isOpen: true,
    async handle(backend, { path, body }) {
      if (body.length > largestBodyBytes) {
        throw new ApiError('EntityTooLarge', `The body may be ${largestBodyBytes} bytes at most.`, 413);
      }
      const [encodedStackId = '', token = ''] = path.slice(prefix.length).split('/');
      const stackId = new URLSearchParams(`id=${encodedStackId}`).get('id') ?? '';
      await receive(backend, stackId, token, body.toString());
      return {};
    },
  };
}

const HOOK_PAYLOAD: OwnRoute = {
  method: 'GET',
  path: HOOK_PAYLOAD_ROUTE,
  isOpen: true,
  async handle(backend, { path }) {
    const [resultId = '', token = ''] = path.slice(HOOK_PAYLOAD_ROUTE.length).split('/');
    return (await import('../../features/hooks/payload.ts')).fetchPayload(backend, resultId, token);
  },
};

export const CALLBACK_ROUTES: readonly OwnRoute[] = [
  HOOK_PAYLOAD,
  callback(WAIT_HANDLE_ROUTE, signalHandle, LARGEST_SIGNAL_BYTES),
  // A response that is too long is taken, and fails its resource.
  callback(RESPONSE_ROUTE, takeResponse),
];
