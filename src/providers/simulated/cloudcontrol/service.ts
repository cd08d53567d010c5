import { createHash } from 'node:crypto';
import type * as Control from '@aws-sdk/client-cloudcontrol';
import type { Identity, TypeFacts } from '../../../catalog/facts.ts';
import { retryOnConflict } from '../../../model/conflict.ts';
import type { ControlGate, TargetModel } from '../../../model/hook.ts';
import type { LiveResource, Progress, Provider, ResourceAddress } from '../../../model/provider.ts';
import { ApiError, type Service } from '../../../model/service.ts';
import { own } from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';
import { sameValue } from '../../../template/value.ts';
import { inRange, required } from '../input.ts';
import { keyInToken, pageOf } from '../paging.ts';
import { withoutPath } from '../../../catalog/schema/paths.ts';
import { notFound } from '../resource.ts';
import type { Resources } from '../resources.ts';
import { viewOf } from '../view.ts';
import { identifierIn, invalid, objectIn, patched, refuseInvalid } from './input.ts';
import { eventOf, hookEventsOf, RequestLog, timeKeyOf, type RequestRecord } from './requests.ts';

/** These are CloudFormation's own doing, and no resource of any cloud. */
const ENGINE_TYPES =
  /^(Custom::|AWS::CDK::Metadata$|AWS::CloudFormation::(Stack|WaitCondition|WaitConditionHandle|CustomResource|GuardHook|LambdaHook)$)/;

interface Target {
  readonly TypeName?: string;
  readonly Identifier?: string;
  readonly ClientToken?: string;
}

type Outcome = Pick<RequestRecord, 'identifier' | 'model' | 'failure'>;

/** A request that has been checked, and not carried out yet. */
interface Ready extends TargetModel {
  readonly identifier?: string;
  act(token: string): Promise<Outcome>;
}

const badToken = (): ApiError => invalid('The NextToken is not valid.');

function descriptionOf({ identifier, properties }: LiveResource): Control.ResourceDescription {
  return { Identifier: identifier, Properties: JSON.stringify(properties) };
}

function digestOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** Cloud Control over the generic provider, which must not be paced: a request is finished when it is answered. */
export function cloudControlService(resources: Resources, provider: Provider, gate?: ControlGate): Service {
  function factsOf(input: Target): TypeFacts {
    const type = required(input, 'TypeName');
    if (ENGINE_TYPES.test(type)) {
      throw new ApiError(
        'UnsupportedActionException',
        `Resource type ${type} is not supported by Cloud Control API.`,
      );
    }
    const facts = resources.catalog(type);
    if (!facts) throw new ApiError('TypeNotFoundException', `The type '${type}' cannot be found.`);
    return facts;
  }

  function addressOf(input: Target, place: Place): ResourceAddress {
    const facts = factsOf(input);
    return { place, type: facts.type, identifier: identifierIn(facts, required(input, 'Identifier')) };
  }

  async function read(address: ResourceAddress): Promise<LiveResource> {
    const found = await provider.read(address);
    if (found.status === 'done') return found.result;
    throw new ApiError('ResourceNotFoundException', notFound(address.type, address.identifier).message);
  }

  async function outcomeOf(place: Place, type: string, progress: Progress<Identity>): Promise<Outcome> {
    if (progress.status === 'pending')
      throw new Error('The provider behind Cloud Control must not be paced.');
    if (progress.status === 'failed') return { failure: { code: progress.code, message: progress.message } };
    const { identifier } = progress.result;
    return { identifier, model: JSON.stringify((await read({ place, type, identifier })).properties) };
  }

  /** Runs a request once. Its token follows from the client's, so a repeat meets the first one's record. */
  function once(
    operation: RequestRecord['operation'],
    input: Target,
    place: Place,
    check: () => Promise<Ready>,
  ): Promise<{ ProgressEvent: Control.ProgressEvent }> {
    const log = new RequestLog(resources, place);
    const digest = digestOf(place.account, place.region, input.ClientToken ?? resources.entropy.uuid());
    const token = digest.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
    const fingerprint = digestOf(
      operation,
      Object.entries(input).toSorted(([a], [b]) => a.localeCompare(b)),
    );
    return retryOnConflict(async () => {
      let record = await log.get(token);
      if (!record) {
        const { type } = factsOf(input);
        const ready = await check();
        const { identifier, properties, previous } = ready;
        const ruling = await gate?.({
          place,
          token,
          fingerprint,
          action: operation,
          type,
          properties,
          previous,
        });
        const outcome = ruling?.refusal
          ? { identifier, failure: { message: ruling.refusal } }
          : await ready.act(token);
        record = {
          token,
          fingerprint,
          operation,
          type,
          ...outcome,
          hooks: ruling?.events,
          time: resources.clock.now(),
        };
        await log.add(record);
      }
      if (record.fingerprint === fingerprint) return { ProgressEvent: eventOf(record) };
      throw new ApiError(
        'ClientTokenConflictException',
        'The client token was already used for another request.',
      );
    });
  }

  return {
    CreateResource: (input: Control.CreateResourceInput, place) =>
      once('CREATE', input, place, async () => {
        const facts = factsOf(input);
        const properties = objectIn(required(input, 'DesiredState'), 'DesiredState');
        refuseInvalid(facts, properties);
        const { type } = facts;
        const act: Ready['act'] = async (token) =>
          outcomeOf(place, type, await provider.create({ place, type, properties, token }));
        return { properties, act };
      }),

    UpdateResource: (input: Control.UpdateResourceInput, place) =>
      once('UPDATE', input, place, async () => {
        const [facts, address] = [factsOf(input), addressOf(input, place)];
        const shown = (await read(address)).properties;
        const edited = patched(facts, shown, required(input, 'PatchDocument'));
        const previous = facts.readOnly.reduce(withoutPath, shown);
        const properties = facts.readOnly.reduce(withoutPath, edited);
        const act: Ready['act'] = async (token) => {
          const progress = await provider.update({
            ...address,
            properties,
            previous,
            token,
            rollingBack: false,
          });
          if (progress.status === 'failed') {
            if (progress.code === 'NotUpdatable')
              throw new ApiError('NotUpdatableException', progress.message);
            if (progress.message.startsWith('Model validation failed')) throw invalid(progress.message);
          }
          return { identifier: address.identifier, ...(await outcomeOf(place, facts.type, progress)) };
        };
        return { identifier: address.identifier, properties, previous, act };
      }),

    DeleteResource: (input: Control.DeleteResourceInput, place) =>
      once('DELETE', input, place, async () => {
        const address = addressOf(input, place);
        const found = await provider.read(address);
        const act: Ready['act'] = async (token) => {
          const progress = await provider.delete({ ...address, properties: {}, snapshot: false, token });
          const failure =
            progress.status === 'failed' ? { code: progress.code, message: progress.message } : undefined;
          return { identifier: address.identifier, failure };
        };
        return {
          identifier: address.identifier,
          previous: found.status === 'done' ? found.result.properties : {},
          act,
        };
      }),

    async GetResource(input: Control.GetResourceInput, place): Promise<Control.GetResourceOutput> {
      return {
        TypeName: input.TypeName,
        ResourceDescription: descriptionOf(await read(addressOf(input, place))),
      };
    },

    async ListResources(input: Control.ListResourcesInput, place): Promise<Control.ListResourcesOutput> {
      const facts = factsOf(input);
      const wanted = Object.entries(
        input.ResourceModel ? objectIn(input.ResourceModel, 'ResourceModel') : {},
      );
      const after = keyInToken(input.NextToken, badToken);
      const { items, nextToken } = await pageOf(resources.list(place, facts.type, { after }), {
        limit: inRange('MaxResults', input.MaxResults ?? 100, [1, 100]),
        keyOf: ({ identifier }) => resources.keyOf(facts.type, identifier),
        keep: (each) =>
          wanted.every(([name, value]) => sameValue(own(viewOf(each, facts).properties, name), value)),
      });
      const descriptions = items.map((resource) => descriptionOf(viewOf(resource, facts)));
      return { TypeName: facts.type, ResourceDescriptions: descriptions, NextToken: nextToken };
    },

    async GetResourceRequestStatus(input: Control.GetResourceRequestStatusInput, place) {
      const token = required(input, 'RequestToken');
      const record = await new RequestLog(resources, place).get(token);
      if (!record)
        throw new ApiError('RequestTokenNotFoundException', `Request with token ${token} was not found`);
      return { ProgressEvent: eventOf(record), HooksProgressEvent: hookEventsOf(record) };
    },

    async ListResourceRequests(
      input: Control.ListResourceRequestsInput,
      place,
    ): Promise<Control.ListResourceRequestsOutput> {
      const { Operations = [], OperationStatuses = [] } = input.ResourceRequestStatusFilter ?? {};
      const records = new RequestLog(resources, place).list(keyInToken(input.NextToken, badToken));
      const { items, nextToken } = await pageOf(records, {
        limit: inRange('MaxResults', input.MaxResults ?? 20, [1, 100]),
        keyOf: timeKeyOf,
        keep: ({ operation, failure }) =>
          (Operations.length === 0 || Operations.includes(operation)) &&
          (OperationStatuses.length === 0 || OperationStatuses.includes(failure ? 'FAILED' : 'SUCCESS')),
      });
      return { ResourceRequestStatusSummaries: items.map(eventOf), NextToken: nextToken };
    },
  };
}
