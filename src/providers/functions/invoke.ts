import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Clock } from '../../model/clock.ts';
import type { Entropy } from '../../model/entropy.ts';
import type { CodePackage, Invocation } from '../../model/functions.ts';
import { isJsonObject, type Json } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import { runChild, type Ending } from './child.ts';
import {
  CannotRun,
  findFunction,
  packagedFunction,
  type CodeSource,
  type FunctionDefinition,
} from './definition.ts';
import { environmentOf, type Credentials } from './environment.ts';
import { LAUNCHERS } from './languages.ts';
import { redactorFor } from './privacy.ts';
import { unpack, workspaceIn } from './workspace.ts';

const LONGEST_ERROR = 1000;
const MOST_LINES_LOGGED = 100;

export interface RunnerPorts {
  readonly cloud: CodeSource;
  readonly clock: Clock;
  readonly entropy: Entropy;
  readonly serverUrl: () => string;
  /** Given where the server checks signatures. */
  readonly sessionFor?: (account: string) => Credentials;
  readonly log: (line: string) => void;
}

export interface Call {
  readonly place: Place;
  readonly functionName: string;
  /** Given where it is this that runs, and not a function of the cloud. */
  readonly code?: CodePackage;
  readonly event: Json;
  readonly stop: AbortSignal;
}

/** A resource handler calls services with the credentials in its request, not with those of its environment. */
function withCredentials(event: Json, environment: NodeJS.ProcessEnv): Json {
  if (!isJsonObject(event) || !isJsonObject(event.requestData) || event.action === undefined) return event;
  const callerCredentials = {
    accessKeyId: environment.AWS_ACCESS_KEY_ID ?? '',
    secretAccessKey: environment.AWS_SECRET_ACCESS_KEY ?? '',
    sessionToken: environment.AWS_SESSION_TOKEN ?? '',
  };
  return { ...event, requestData: { ...event.requestData, callerCredentials } };
}

async function run(
  ports: RunnerPorts,
  definition: FunctionDefinition,
  { event: given, code, stop }: Call,
): Promise<Ending> {
  const { cloud, clock, entropy } = ports;
  const { invokedArn, timeoutSeconds, language } = definition;
  const workspace = workspaceIn(await mkdtemp(join(tmpdir(), 'formwork-function-')));
  try {
    await unpack(cloud, definition, workspace);
    const launch = await LAUNCHERS[language](definition, workspace);
    const requestId = entropy.uuid();
    const session = ports.sessionFor?.(definition.place.account);
    const occasion = { requestId, now: clock.now(), serverUrl: ports.serverUrl(), session };
    const environment = environmentOf(definition, workspace, occasion);
    stop.throwIfAborted();
    const event = code ? withCredentials(given, environment) : given;
    const job = { launch, workspace, environment, requestId, invokedArn, timeoutSeconds, event };
    return await runChild(job, clock, stop);
  } finally {
    await rm(workspace.root, { recursive: true, force: true, maxRetries: 3 }).catch((error: Error) =>
      ports.log(`Could not remove ${workspace.root}: ${error.message}`),
    );
  }
}

/** Runs a function once, in a folder of its own. What it printed is logged only if it fails. */
export async function invoke(ports: RunnerPorts, call: Call): Promise<Invocation> {
  try {
    call.stop.throwIfAborted();
    const definition = call.code
      ? packagedFunction(call.place, call.code)
      : await findFunction(ports.cloud, call.place, call.functionName);
    const { invocation, output } = await run(ports, definition, call);
    if ('result' in invocation) return invocation;
    call.stop.throwIfAborted();
    const redact = redactorFor(definition, call.event);
    const error = redact(invocation.error).slice(0, LONGEST_ERROR);
    const lines = redact(output).trimEnd().split('\n').slice(-MOST_LINES_LOGGED);
    ports.log([`Function ${definition.name} failed: ${error}`, ...lines].join('\n  '));
    return { error };
  } catch (error) {
    if (call.stop.aborted)
      return { error: 'The server stopped while the function ran.', cause: 'interrupted' };
    if (error instanceof CannotRun) return { error: error.message, cause: 'not-started' };
    // Such as a full disk, or a variable that no process can be given. The message might quote its value.
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    return { error: `Could not start ${call.functionName}: ${code}`, cause: 'not-started' };
  }
}
