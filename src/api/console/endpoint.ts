import { jsonIn } from '../../catalog/schema/text.ts';
import type { ConsoleBackend } from '../../features/console/backend.ts';
import { invalid } from '../../features/requests/refusals.ts';
import type { ChangeFeed } from '../../model/change-feed.ts';
import { ApiError, type Caller, type Handler, type Service } from '../../model/service.ts';
import { isJsonObject, own } from '../../template/json.ts';
import { permit } from '../access/permit.ts';
import { checkConstraints } from '../constraints.ts';
import type { WireReply, WireRequest } from '../exchange.ts';
import { credentialOf, requireCaller } from '../guards.ts';
import { jsonEndpoint } from '../json-endpoint.ts';
import { loadShapes, routeTo, type ServiceShapes } from '../shapes.ts';
import { consoleFile } from './files.ts';
import { CALLS_PREFIX, isConsoleFile } from './paths.ts';
import { QUERIES } from './queries.ts';
import { Watchers } from './watchers.ts';

export type ConsoleAnswerer = (request: WireRequest) => Promise<WireReply>;
type Query = (backend: ConsoleBackend, input: never, caller: Caller) => Promise<object>;

/** The same checks as a request in the Query protocol gets. */
function constrained(shapes: ServiceShapes, service: Service): Service {
  const handlerOf =
    (action: string): Handler =>
    (input, caller) => {
      const route = routeTo(action, shapes, service);
      checkConstraints(shapes, route.input, input);
      return route.handle(input, caller);
    };
  return Object.fromEntries(Object.keys(service).map((action) => [action, handlerOf(action)]));
}

async function answerQuery(
  backend: ConsoleBackend,
  name: string,
  query: Query,
  request: WireRequest,
): Promise<WireReply> {
  permit(request, `console ${name}`, true);
  const input = jsonIn(request.body.toString());
  if (!isJsonObject(input)) throw invalid('The body must be a JSON object.');
  const body = JSON.stringify(await query(backend, input as never, request.caller));
  return { status: 200, headers: { 'content-type': 'application/json' }, body };
}

/** The console's files and its calls. The calls serve the console of the same release alone, and are no public API. */
export function consoleAnswerer(
  backend: ConsoleBackend,
  service: Service,
  feed: ChangeFeed,
  needsKey: boolean,
): ConsoleAnswerer {
  const shapes = loadShapes('cloudformation');
  const cloudFormation = jsonEndpoint(shapes, constrained(shapes, service), '1.1');
  const watchers = new Watchers(feed);
  return async (request) => {
    const { method, path, headers } = request;
    if (isConsoleFile(method, path)) {
      permit(request, 'console file', true);
      return consoleFile(request, needsKey);
    }
    // No page of another origin can send an Authorization header without asking first.
    requireCaller(credentialOf(headers, new URLSearchParams()));
    const [, kind, name = ''] = /^(\w+)(?:\/(\w+))?$/.exec(path.slice(CALLS_PREFIX.length)) ?? [];
    const query = kind === 'query' ? own<Query>(QUERIES, name) : undefined;
    if (method === 'POST' && query) return answerQuery(backend, name, query, request);
    if (method === 'POST' && kind === 'cloudformation')
      return cloudFormation.answer({ ...request, headers: { 'x-amz-target': `CloudFormation.${name}` } });
    if (method === 'POST' && kind === 'changes') {
      permit(request, 'console changes', true);
      return watchers.replyTo(request.caller);
    }
    throw new ApiError('NotFound', `There is no route ${method} ${path}.`, 404);
  };
}
