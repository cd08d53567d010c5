import { provisioningOf } from '../../../catalog/private-type.ts';
import type { Failed, Made, Owner, Progress, Provider } from '../../../model/provider.ts';
import { refusal } from '../../../providers/refusing.ts';
import { factsOfVersion, resourceVersionOf } from '../../../runtime/private-types.ts';
import type { Json, JsonObject } from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';
import { whyNotRun } from '../run-handler.ts';
import { constraintFailure } from './constraints.ts';
import { HandlerSteps, versionArnIn, type Served } from './handler-steps.ts';
import { handledIdOf, HandlerProvider } from './handlers.ts';
import type { ProviderPorts } from './invocations.ts';

interface Subject {
  readonly place: Place;
  readonly type: string;
  readonly identifier?: string;
  readonly state?: Json;
  readonly owner?: Owner;
}

interface Choice {
  readonly provider: Provider;
  /** For the event that reports a success, where it was not the handlers that did the work. */
  readonly note?: string;
}

const OUTSIDE_NOTE =
  "Made through the outside cloud's Cloud Control API, by the type that is registered there.";

function noted<T extends Made>(progress: Progress<T>, note: string | undefined): Progress<T> {
  return progress.status === 'done' && note
    ? { ...progress, result: { ...progress.result, note } }
    : progress;
}

/** Serves every private resource type. `ports.cloud` is the cloud itself, which knows none of them. */
export function privateTypeProvider(ports: ProviderPorts): Provider {
  const { store, cloud } = ports;
  const steps = new HandlerSteps(ports);

  /** A resource stays with whoever made it, whatever has since become of its type's package or the server's flags. */
  async function chooseOnSimulated(
    served: Served,
    simulated: Provider,
    subject: Subject,
  ): Promise<Choice | Failed> {
    const { place, type, identifier, state } = subject;
    const reason = whyNotRun(ports, served.version);
    const handlers = { provider: new HandlerProvider(ports, steps, served) };
    const isHandled =
      versionArnIn(state) !== undefined ||
      (identifier !== undefined &&
        (await store.get('handledResources', handledIdOf(served, identifier))) !== undefined);
    if (isHandled)
      return reason === undefined
        ? handlers
        : refusal(`The handlers of ${type} made this resource, and cannot run now: ${reason}.`);
    const isSimulated =
      reason !== undefined ||
      state !== undefined ||
      (identifier !== undefined && (await simulated.read({ place, type, identifier })).status === 'done');
    if (!isSimulated) return handlers;
    const why = reason ?? 'the simulated cloud made this resource';
    return {
      provider: simulated,
      note: `Simulated from the schema of ${type}. Its handlers did not run: ${why}.`,
    };
  }

  /** `proposed` are properties that have yet to be held against the schema. */
  async function choose(subject: Subject, proposed?: JsonObject): Promise<Choice | Failed> {
    const { place, type, state, owner, identifier } = subject;
    const version = await resourceVersionOf(store, place, type, versionArnIn(state) ?? owner?.typeVersion);
    if (!version) return refusal(`The type '${type}' cannot be found.`);
    if (identifier === undefined && provisioningOf(version.schema) === 'NON_PROVISIONABLE')
      return refusal(
        `${type} is NON_PROVISIONABLE: its schema must declare create, read and delete under handlers.`,
      );
    const served = { version, facts: await factsOfVersion(version) };
    const invalid = proposed && state === undefined ? constraintFailure(served.facts, proposed) : undefined;
    if (invalid) return invalid;
    const provider = cloud.providerFor?.(served.facts);
    if (!provider) return refusal(`${type} is a private type, which is not supported on this cloud.`);
    return cloud.embedded ? chooseOnSimulated(served, provider, subject) : { provider, note: OUTSIDE_NOTE };
  }

  async function through<T>(
    subject: Subject,
    call: (choice: Choice) => Promise<T>,
    proposed?: JsonObject,
  ): Promise<T | Failed> {
    const choice = await choose(subject, proposed);
    return 'provider' in choice ? call(choice) : choice;
  }

  return {
    create: (request) =>
      through(
        request,
        async ({ provider, note }) => noted(await provider.create(request), note),
        request.properties,
      ),
    update: (request) =>
      through(
        request,
        async ({ provider, note }) => noted(await provider.update(request), note),
        request.rollingBack || request.onlyTags ? undefined : request.properties,
      ),
    delete: (request) => through(request, ({ provider }) => provider.delete(request)),
    read: (address) => through(address, ({ provider }) => provider.read(address)),
    list: (place, type, nextToken) =>
      through({ place, type }, ({ provider }) => provider.list(place, type, nextToken)),
  };
}
