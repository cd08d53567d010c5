import { hasHandler } from '../../../catalog/private-type.ts';
import { coerceProperties } from '../../../catalog/schema/coerce.ts';
import { withoutPath } from '../../../catalog/schema/paths.ts';
import type {
  CreateRequest,
  DeleteRequest,
  Deletion,
  Done,
  Failed,
  Listing,
  LiveResource,
  Made,
  Progress,
  Provider,
  ResourceAddress,
  UpdateRequest,
} from '../../../model/provider.ts';
import { retryOnConflict } from '../../../model/conflict.ts';
import { put, remove } from '../../../model/store.ts';
import type { JsonObject } from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';
import { schemaFailure } from '../../requests/as-failures.ts';
import {
  broken,
  failureOf,
  identityIn,
  withIdentifier,
  type HandlerCall,
  type ProgressEvent,
} from './contract.ts';
import type { HandlerSteps, Served } from './handler-steps.ts';
import { invokeHandler, type ProviderPorts } from './invocations.ts';

export function handledIdOf({ version }: Served, identifier: string): string {
  return `${version.typeArn}/${identifier}`;
}

/** The provider of one version of a private type, whose work its own handlers do. */
export class HandlerProvider implements Provider {
  constructor(
    private readonly ports: ProviderPorts,
    private readonly steps: HandlerSteps,
    private readonly served: Served,
  ) {}

  async create(request: CreateRequest): Promise<Progress<Made>> {
    const invalid = schemaFailure(this.served.facts, request.properties);
    if (invalid) return invalid;
    const progress = await this.steps.advance(this.served, { ...request, action: 'CREATE' }, request.state);
    if (progress.status === 'failed' && progress.leftBehind)
      await this.markHandled(progress.leftBehind.identifier, true);
    return progress.status === 'done' ? this.made(request.place, progress.result) : progress;
  }

  async update(request: UpdateRequest): Promise<Progress<Made>> {
    const { facts } = this.served;
    const { identifier, place, state, rollingBack } = request;
    // Without an update handler every edit replaces, so only the stack's tags or a rollback can lead here.
    if (!hasHandler(facts.schema, 'update')) {
      if (request.identity) return { status: 'done', result: request.identity };
      return { status: 'failed', code: 'NotUpdatable', message: `${facts.type} has no update handler.` };
    }
    const invalid = rollingBack ? undefined : schemaFailure(this.served.facts, request.properties);
    if (invalid) return invalid;
    const properties = withIdentifier(facts, request.properties, identifier);
    const previous = withIdentifier(facts, request.previous, identifier);
    const progress = await this.steps.advance(
      this.served,
      { ...request, action: 'UPDATE', properties, previous },
      state,
    );
    return progress.status === 'done'
      ? this.made(place, withIdentifier(facts, progress.result, identifier))
      : progress;
  }

  async delete(request: DeleteRequest): Promise<Progress<Deletion>> {
    const { identifier, state } = request;
    const properties = withIdentifier(this.served.facts, request.properties, identifier);
    const progress = await this.steps.advance(
      this.served,
      { ...request, action: 'DELETE', properties },
      state,
    );
    const isGone =
      progress.status === 'done' || (progress.status === 'failed' && progress.code === 'NotFound');
    if (isGone) await this.markHandled(identifier, false);
    return progress.status === 'done' ? { status: 'done', result: {} } : progress;
  }

  async read({ place, identifier }: ResourceAddress): Promise<Done<LiveResource> | Failed> {
    const properties = withIdentifier(this.served.facts, {}, identifier);
    const event = await this.ask({ action: 'READ', place, properties });
    if (event.status === 'FAILED') return failureOf(event);
    const live = event.resourceModel && this.liveIn({ ...properties, ...event.resourceModel });
    if (!live) return failureOf(broken('The read handler returned no resourceModel.'));
    await this.markHandled(live.identifier, true);
    return { status: 'done', result: live };
  }

  async list(place: Place, type: string, nextToken?: string): Promise<Done<Listing> | Failed> {
    if (!hasHandler(this.served.facts.schema, 'list'))
      return { status: 'failed', code: 'InvalidRequest', message: `${type} has no list handler.` };
    const event = await this.ask({ action: 'LIST', place, properties: {}, nextToken });
    if (event.status === 'FAILED') return failureOf(event);
    const resources = (event.resourceModels ?? []).flatMap((model) => this.liveIn(model) ?? []);
    return { status: 'done', result: { resources, nextToken: event.nextToken } };
  }

  /** A read or a list, which must be answered at once. */
  private async ask(call: Omit<HandlerCall, 'token'>): Promise<ProgressEvent> {
    const event = await invokeHandler(this.ports, this.served.version, {
      ...call,
      token: this.ports.entropy.uuid(),
    });
    if (!event) return broken('The server stopped while the handler ran.');
    return event.status === 'IN_PROGRESS'
      ? broken(`A ${call.action} handler must not return IN_PROGRESS.`)
      : event;
  }

  private liveIn(model: JsonObject): LiveResource | undefined {
    const { facts } = this.served;
    const identity = identityIn(facts, model);
    return (
      identity && {
        ...identity,
        properties: coerceProperties(facts, facts.writeOnly.reduce(withoutPath, model)),
      }
    );
  }

  /** Attributes that the handler left out are asked of the read handler, as AWS asks for all of them. */
  private async made(place: Place, model: JsonObject): Promise<Done<Made> | Failed> {
    const { facts } = this.served;
    const identity = identityIn(facts, model);
    if (!identity)
      return failureOf(
        broken(`The handler's resourceModel lacks its primary identifier: ${facts.identifiedBy.join(', ')}.`),
      );
    await this.markHandled(identity.identifier, true);
    if (facts.attributes.every((name) => Object.hasOwn(identity.attributes, name)))
      return { status: 'done', result: identity };
    const live = await this.read({ place, type: facts.type, identifier: identity.identifier });
    const attributes = { ...(live.status === 'done' && live.result.attributes), ...identity.attributes };
    return { status: 'done', result: { ...identity, attributes } };
  }

  private markHandled(identifier: string, exists: boolean): Promise<void> {
    const { store } = this.ports;
    const id = handledIdOf(this.served, identifier);
    return retryOnConflict(async () => {
      const row = await store.get('handledResources', id);
      if (exists && !row) await store.commit([put('handledResources', { id, version: 1 })]);
      if (!exists && row) await store.commit([remove('handledResources', row)]);
    });
  }
}
