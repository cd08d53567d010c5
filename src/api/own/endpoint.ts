import type { Backend } from '../../features/backend.ts';
import { ApiError } from '../../model/service.ts';
import { permit } from '../access/permit.ts';
import type { ConsoleAnswerer } from '../console/endpoint.ts';
import { CALLS_PREFIX, isConsoleFile } from '../console/paths.ts';
import type { Endpoint } from '../endpoint.ts';
import type { WireReply } from '../exchange.ts';
import { CALLBACK_ROUTES } from './callbacks.ts';
import { DANGERS_ROUTE } from './change-set-dangers.ts';
import { EVENTS_ROUTE } from './events.ts';
import { operatingRoutes, type Controls } from './operating.ts';
import { ORPHAN_ROUTES } from './orphans.ts';
import type { OwnRoute } from './route.ts';
import { TYPES_ROUTE } from './types.ts';

export interface OwnEndpoint extends Endpoint {
  /** Whether a request needs no access key. */
  isOpen(method: string, path: string): boolean;
}

function jsonReply(status: number, body: object): WireReply {
  return { status, headers: { 'content-type': 'application/json' }, body: `${JSON.stringify(body)}\n` };
}

/** Formwork's own routes. */
export function ownEndpoint(
  backend: Backend,
  controls: Controls,
  openConsole: () => Promise<ConsoleAnswerer>,
): OwnEndpoint {
  let webConsole: Promise<ConsoleAnswerer> | undefined;
  const routes = [
    ...operatingRoutes(controls),
    DANGERS_ROUTE,
    EVENTS_ROUTE,
    TYPES_ROUTE,
    ...CALLBACK_ROUTES,
    ...ORPHAN_ROUTES,
  ];
  const routeTo = (method: string, path: string): OwnRoute | undefined =>
    routes.find((route) => {
      const takesPath = route.path.endsWith('/') ? path.startsWith(route.path) : path === route.path;
      return route.method === method && takesPath;
    });
  return {
    isOpen: (method, path) => routeTo(method, path)?.isOpen ?? isConsoleFile(method, path),
    async answer(request) {
      const { method, path } = request;
      const route = routeTo(method, path);
      if (!route && (isConsoleFile(method, path) || path.startsWith(CALLS_PREFIX)))
        return (await (webConsole ??= openConsole()))(request);
      if (!route) throw new ApiError('NotFound', `There is no route ${method} ${path}.`, 404);
      permit(request, `${method} ${route.path}`, method === 'GET');
      const body = await route.handle(backend, request);
      if (typeof body !== 'string') return jsonReply(200, body);
      return { status: 200, headers: { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }, body };
    },
    refuse: ({ code, message, status }) => jsonReply(status, { code, message }),
  };
}
