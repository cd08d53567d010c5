import type { Invocation } from '../../model/functions.ts';
import type { HandlerSettings, TypeVersion } from '../../model/registry.ts';
import type { Json } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';

type Ports = Pick<Backend, 'store' | 'functions'>;

/** The handler contract's limit for one invocation. */
const HANDLER_TIMEOUT_SECONDS = 60;

export function isRunnable({ runtime }: HandlerSettings): boolean {
  return /^(?:nodejs|python)/.test(runtime);
}

/** Why this server does not run a version's handlers, if it does not. */
export function whyNotRun({ functions }: Ports, { handlers }: TypeVersion): string | undefined {
  if (!handlers) return 'its package names no runtime and entrypoint';
  if (!isRunnable(handlers)) return `its runtime, ${handlers.runtime}, is neither Node.js nor Python`;
  return functions?.invokePackage ? undefined : 'the server was started without --run-functions';
}

/** Invokes a registered version's code once. */
export async function runHandler(
  ports: Ports,
  place: Place,
  version: TypeVersion,
  event: Json,
  timeoutSeconds = HANDLER_TIMEOUT_SECONDS,
): Promise<Invocation> {
  const { store, functions } = ports;
  const reason = whyNotRun(ports, version);
  const code = reason === undefined ? await store.get('typeCode', version.id) : undefined;
  if (!code || !version.handlers || !functions?.invokePackage)
    return { error: `The handlers of ${version.name} cannot run: ${reason}.`, cause: 'not-started' };
  // The code may act on the world, so what it rests on must be on disk first.
  await store.synced();
  const name = version.name.replaceAll('::', '-');
  const archive = Buffer.from(code.archive, 'base64');
  return functions.invokePackage(place, { name, ...version.handlers, archive, timeoutSeconds }, event);
}
