import type { Catalog } from '../../catalog/facts.ts';
import { isCustomResource } from '../../model/custom-resource.ts';
import type { CreateRequest, DeleteRequest, Failed, Provider, UpdateRequest } from '../../model/provider.ts';
import { STACK_SET_TYPE } from '../../model/stack-set.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import type { Store } from '../../model/store.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import type { SimulatedCloud } from '../../providers/simulated/cloud.ts';
import { isUnbuilt } from '../../providers/unbuilt.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';
import {
  hazardOfDeleting,
  hazardsOfDoubt,
  hazardsOfUndoing,
  UNRUN_FUNCTION,
  UNSEEN_TEMPLATE,
  UNSIMULATED_TYPE,
  type Hazard,
} from './hazards.ts';
import { PLACEHOLDER } from './local-templates.ts';
import type { Irreversible, RehearsalStep } from './report.ts';

type Request = CreateRequest | UpdateRequest | DeleteRequest;
type Phase = RehearsalStep['phase'] | 'rollback';
type Call = Omit<RehearsalStep, 'phase'> & { readonly phase: Phase };

const INJECTED: Failed = {
  status: 'failed',
  code: 'GeneralServiceException',
  message: 'The rehearsal failed this step.',
  verbatim: true,
};

/** What one run of the update has been seen to do. */
export class Observation {
  readonly steps = new Map<string, RehearsalStep>();
  /** What has happened already, however the run ends. */
  readonly done: Irreversible[] = [];
  /** What counts only if the run rolls back. */
  readonly onRollback: Irreversible[] = [];
  readonly created = new Set<string>();

  constructor(
    readonly rootId: string,
    readonly failing?: RehearsalStep,
  ) {}
}

function keyOf({ phase, action, logicalId }: Call): string {
  return `${phase} ${action} ${logicalId}`;
}

export interface ObserverPorts {
  readonly store: Store;
  readonly cloud: SimulatedCloud;
  readonly catalog: Catalog;
  pathOf(stackId: string, logicalId: string): string;
}

/** Stands between the engine and its provider, to list the steps, fail one, and see what each does for good. */
export class Observer {
  /** Absent while the stack is being set up. */
  observation?: Observation;
  /** A step does the same in every run that reaches it, so it is judged once. */
  private readonly undoHazards = new Map<string, Irreversible[]>();

  constructor(
    private readonly provider: Provider,
    private readonly ports: ObserverPorts,
  ) {}

  async create(request: CreateRequest): ReturnType<Provider['create']> {
    const { observation } = this;
    if (!observation) return this.provider.create(request);
    const call = await this.record(observation, 'create', request);
    if (isFailing(observation, call)) return INJECTED;
    const progress = await this.provider.create(request);
    if (progress.status === 'done') observation.created.add(`${request.type} ${progress.result.identifier}`);
    return progress;
  }

  async update(request: UpdateRequest): ReturnType<Provider['update']> {
    const { observation } = this;
    if (!observation || request.rollingBack) return this.provider.update(request);
    const call = await this.record(observation, 'update', request);
    if (isFailing(observation, call)) return INJECTED;
    const judged = this.undoHazards.get(call.logicalId);
    if (judged || !livesInCloud(request.type)) {
      observation.onRollback.push(...(judged ?? []));
      return this.provider.update(request);
    }

    const { cloud, catalog } = this.ports;
    const original = await cloud.storedProperties(request);
    const progress = await this.provider.update(request);
    if (progress.status !== 'done' || !original) return progress;
    const facts = factsOf(catalog, request.type);
    const now = await cloud.storedProperties({ ...request, identifier: progress.result.identifier });
    const hazards = hazardsOfUndoing(facts, request, original, now ?? original).map((each) =>
      about(call, each),
    );
    this.undoHazards.set(call.logicalId, hazards);
    observation.onRollback.push(...hazards);
    observation.done.push(...hazardsOfDoubt(facts, request).map((each) => about(call, each)));
    return progress;
  }

  async delete(request: DeleteRequest): ReturnType<Provider['delete']> {
    const { observation } = this;
    if (!observation) return this.provider.delete(request);
    const call = await this.record(observation, 'delete', request);
    if (isFailing(observation, call)) return INJECTED;
    const progress = await this.provider.delete(request);
    const wasThereBefore = !observation.created.has(`${request.type} ${request.identifier}`);
    const mayHoldSomething = livesInCloud(request.type) || request.type === STACK_SET_TYPE;
    if (progress.status === 'done' && wasThereBefore && mayHoldSomething) {
      const facts = factsOf(this.ports.catalog, request.type);
      observation.done.push(about(call, hazardOfDeleting(facts, request, progress.result, call.phase)));
    }
    return progress;
  }

  private async record(
    observation: Observation,
    action: Call['action'],
    { owner, type }: Request,
  ): Promise<Call> {
    // A status is committed before the calls that follow from it are made.
    const { status = '' } = (await this.ports.store.get('stacks', observation.rootId)) ?? {};
    const logicalId = this.ports.pathOf(owner?.stackId ?? '', owner?.logicalId ?? '');
    if (status.includes('ROLLBACK')) return { logicalId, type, action, phase: 'rollback' };
    const step: RehearsalStep = {
      logicalId,
      type,
      action,
      phase: status.includes('CLEANUP') ? 'cleanup' : 'update',
    };
    observation.steps.set(keyOf(step), step);
    if (isCustomResource(type)) observation.done.push(about(step, UNRUN_FUNCTION));
    if (isUnbuilt(type) || type === STACK_SET_TYPE) observation.done.push(about(step, UNSIMULATED_TYPE));
    if (owner?.logicalId === PLACEHOLDER) {
      observation.done.push({
        logicalId: logicalId.slice(0, logicalId.lastIndexOf('/')),
        type: STACK_TYPE,
        ...UNSEEN_TEMPLATE,
      });
    }
    return step;
  }
}

function isFailing({ failing }: Observation, call: Call): boolean {
  return failing !== undefined && keyOf(failing) === keyOf(call);
}

function about({ logicalId, type }: Call, hazard: Hazard): Irreversible {
  return { logicalId, type, ...hazard };
}
