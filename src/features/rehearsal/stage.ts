import assert from 'node:assert';
import type { Catalog } from '../../catalog/facts.ts';
import type { ChildRequest } from '../../engine/questions.ts';
import type { ServerlessTranslator } from '../../model/serverless.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import { put } from '../../model/store.ts';
import { createSimulatedCloud } from '../../providers/simulated/cloud.ts';
import { answererFor, type Answerer } from '../../runtime/answers.ts';
import { lookUpOutside } from '../../runtime/look-up.ts';
import { Revisions } from '../../runtime/revisions.ts';
import { Runtime } from '../../runtime/runtime.ts';
import { sameValue } from '../../template/value.ts';
import type { Backend } from '../backend.ts';
import { prepareChild } from '../nested/prepare-child.ts';
import { UNSEEN_TEMPLATE } from './hazards.ts';
import { LocalTemplates } from './local-templates.ts';
import { MemoryCloudStore } from './memory-cloud-store.ts';
import { MemoryStore } from './memory-store.ts';
import { Observer } from './observer.ts';
import { rehearsalProvider } from './provider.ts';
import { repeatableEntropy, StillClock } from './repeatable.ts';
import type { StandIns } from './stand-ins.ts';

const MOST_ROUNDS = 100_000;
const MOST_SIGNALS = 1000;
const LONGER_THAN_ANY_WAIT_MS = 24 * 60 * 60 * 1000;

export interface StageParts {
  readonly catalog: Catalog;
  readonly serverless: ServerlessTranslator;
  readonly standIns: StandIns;
}

/** The real engine on a private cloud in memory. It has no way to run a function. */
export class Stage {
  readonly store = new MemoryStore();
  readonly backend: Backend;
  readonly observer: Observer;
  readonly templates: LocalTemplates;
  /** Whether the rollback trigger goes off once the last step is done. */
  isAlarmed = false;
  private readonly cloudStore = new MemoryCloudStore();
  private readonly clock = new StillClock();
  private readonly standIns: StandIns;
  private readonly pathsByStack = new Map<string, string>();
  /** By path, what each nested stack that is not on this machine was last given. */
  private readonly unseenChildren = new Map<string, ChildRequest['declared']>();
  private fault?: { readonly cause: unknown };

  constructor({ catalog, serverless, standIns }: StageParts) {
    const { store, clock } = this;
    const entropy = repeatableEntropy();
    const simulated = createSimulatedCloud({ store: this.cloudStore, catalog, clock, entropy, paceMs: 0 });
    this.standIns = standIns;
    this.templates = new LocalTemplates(standIns);
    const pathOf = this.pathOf.bind(this);
    const provider = rehearsalProvider(simulated, { catalog, standIns }, pathOf);
    this.observer = new Observer(provider, { store, cloud: simulated, catalog, pathOf });
    const cloud = this.templates.serveFrom(standIns.complete(simulated, 'String'));
    const revisions = new Revisions(store);
    const noHooks = (): never => assert.fail('a rehearsal has no hooks');
    const answerer = this.answererWith(
      answererFor({ store, cloud, revisions }, simulated.provider, {
        prepareChild: (request) => this.prepareChild(request),
        hook: noHooks,
      }),
    );
    const runtime = new Runtime({
      store,
      revisions,
      clock,
      tools: { catalog, entropy },
      answerer,
      syncBeforeCalls: false,
      advanceJob: () => assert.fail('a rehearsal starts no jobs'),
      onFault: (_stackId, cause) => void (this.fault ??= { cause }),
    });
    this.backend = {
      store,
      cloud,
      catalog,
      clock,
      entropy,
      revisions,
      runtime,
      serverless,
      validator: { validate: noHooks, close: noHooks },
      stackQuota: Infinity,
      describesWait: false,
    };
  }

  /** A logical id as reports give it: `Child/Db`. */
  pathOf(stackId: string, logicalId: string): string {
    const path = this.pathsByStack.get(stackId);
    return path === undefined ? logicalId : `${path}/${logicalId}`;
  }

  /** Returns a function that brings back the stacks and the cloud as they are now. */
  checkpoint(): () => void {
    const restorers = [this.store.checkpoint(), this.cloudStore.checkpoint()];
    return () => restorers.forEach((restore) => restore());
  }

  /** Runs the stack's operation to its end. Operations start only here, so one can be checkpointed before it does. */
  async perform(stackId: string): Promise<void> {
    const { runtime } = this.backend;
    await runtime.resume();
    for (let round = 0; (await this.store.count('operations', { stackId, unfinished: 'yes' })) > 0; round++) {
      assert(round < MOST_ROUNDS, 'a rehearsed operation never ended');
      if (this.clock.isAwaited && !(await this.sendSignals())) this.clock.advance(LONGER_THAN_ANY_WAIT_MS);
      await runtime.rested(stackId);
      if (this.fault) throw this.fault.cause;
    }
    await runtime.stop();
  }

  private answererWith(usual: Answerer): Answerer {
    return {
      ...usual,
      create: (request) => this.observer.create(request),
      update: (request) => this.observer.update(request),
      delete: (request) => this.observer.delete(request),
      alarms: async ({ arns }) => {
        const isPastLastStep = this.store
          .all('operations')
          .some(({ phase, nested }) => phase === 'monitor' && !nested);
        return arns.map(() => (this.isAlarmed && isPastLastStep ? 'ALARM' : 'OK'));
      },
      lookUp: ({ place, requests }) =>
        Promise.all(
          requests.map(async (each) =>
            this.standIns.orMadeUp(each, await lookUpOutside(this.backend, place, each)),
          ),
        ),
    };
  }

  private async prepareChild(request: ChildRequest): ReturnType<Answerer['prepareChild']> {
    const { parent, logicalId, declared, keepTemplate } = request;
    if (keepTemplate || declared.properties.TemplateURL === undefined)
      return prepareChild(this.backend, request);
    const path = this.pathOf(parent.id, logicalId);
    const file = await this.templates.fileFor(request);
    const TemplateURL = file ? await this.templates.publish(file) : await this.standInFor(path, request);
    const properties = { ...declared.properties, TemplateURL };
    const child = await prepareChild(this.backend, { ...request, declared: { ...declared, properties } });
    if ('problem' in child) return child;
    this.pathsByStack.set(child.stack.id, path);
    if (file) this.templates.remember(child.stack.id, file);
    return child;
  }

  private async standInFor(path: string, request: ChildRequest): Promise<string> {
    const { parent, logicalId, declared } = request;
    const { observation } = this.observer;
    if (!observation) this.unseenChildren.set(path, declared);
    else if (!sameValue(this.unseenChildren.get(path)?.properties, declared.properties)) {
      observation.done.push({ logicalId: path, type: STACK_TYPE, ...UNSEEN_TEMPLATE });
    }
    const { blueprint } = await this.backend.revisions.deployment(parent.revisionId ?? '');
    return this.templates.publishStandIn(path, request, blueprint.attributesRead.get(logicalId) ?? []);
  }

  /** Sends every signal that is waited for. Returns false if there is none to send. */
  private async sendSignals(): Promise<boolean> {
    const { entropy, runtime } = this.backend;
    let hasSent = false;
    for (const { id, stackId, logicalId, step } of this.store.all('instances')) {
      if (!step?.wait || step.wait.count > MOST_SIGNALS) continue;
      const messages = Array.from({ length: step.wait.count }, (_, index) => {
        const signal = { uniqueId: `stand-in-${index}`, status: 'SUCCESS', data: 'stand-in' } as const;
        return put('messages', { id: entropy.uuid(), version: 1, stackId, to: id, signal });
      });
      await this.store.commit(messages);
      this.standIns.note('signal', this.pathOf(stackId, logicalId));
      runtime.notify(stackId);
      hasSent = true;
    }
    return hasSent;
  }
}
