import type { ResourceStatus, StackStatus } from '@aws-sdk/client-cloudformation';
import type { Catalog, TypeFacts } from '../catalog/facts.ts';
import type { Entropy } from '../model/entropy.ts';
import type { HookResult } from '../model/hook.ts';
import type { Declaration, Instance } from '../model/instance.ts';
import type { Operation, Phase } from '../model/operation.ts';
import type { Deployment } from '../model/revision.ts';
import type { Stack } from '../model/stack.ts';
import { factsOf } from '../plan/forecast/comparison.ts';
import { merged } from '../template/json.ts';
import { withoutSecrets } from '../template/masking.ts';
import { printable } from '../template/value.ts';
import { stackEvent } from './events.ts';
import { Holdings } from './holdings.ts';
import { HookGate } from './hooks/gate.ts';
import type { Journal } from './journal.ts';
import type { Family } from './nested/family.ts';
import type { AnswerTo, RequestOf, Topic } from './questions.ts';

export interface Tools {
  readonly catalog: Catalog;
  readonly entropy: Entropy;
}

/** The rows of one stack's operation. Nothing else is needed to carry it on. */
export interface RunRecords {
  readonly stack: Stack;
  readonly operation: Operation;
  readonly instances: readonly Instance[];
  /** What the operation deploys. */
  readonly target?: Deployment;
  /** What a rollback returns to. */
  readonly stable?: Deployment;
  /** The private types among its resources, at the versions that the operation uses. */
  readonly privateTypes?: Catalog;
  readonly hookResults?: readonly HookResult[];
}

export interface Report {
  readonly reason?: string;
  /** The declaration whose properties the event shows. */
  readonly declaration?: Declaration;
  /** What else changes in the instance. */
  readonly changes?: Partial<Instance>;
}

const SHARED_ID_LENGTH = 8;

const printedProperties = new WeakMap<Declaration, string>();

function propertiesText(declaration: Declaration): string {
  let text = printedProperties.get(declaration);
  if (text === undefined) {
    text = JSON.stringify(printable(declaration.maskedProperties ?? declaration.properties));
    printedProperties.set(declaration, text);
  }
  return text;
}

/** One stack's operation in memory. Every change goes through here, so that it reaches the journal too. */
export class Run {
  stack: Stack;
  operation: Operation;
  readonly holdings: Holdings;
  readonly target?: Deployment;
  readonly stable?: Deployment;
  readonly privateTypes?: Catalog;
  /** Absent where the operation has no hooks. */
  readonly hooks?: HookGate;
  /** Outside values that were asked for and do not exist, with the reason. */
  readonly missing = new Map<string, string>();
  /** The ids and logical ids of instances that something has happened to since the walk last looked. */
  readonly stirred = new Set<string>();
  /** By instance id: makes the next call of a step that waits to ask again. */
  readonly sleepingSteps = new Map<string, () => void>();

  constructor(
    records: RunRecords,
    readonly journal: Journal,
    readonly tools: Tools,
    readonly family: Family,
  ) {
    this.stack = records.stack;
    this.operation = records.operation;
    this.holdings = new Holdings(records.instances);
    this.target = records.target;
    this.stable = records.stable;
    this.privateTypes = records.privateTypes;
    this.hooks = records.operation.hooks && new HookGate(this, records.hookResults ?? []);
  }

  get phase(): Phase {
    return this.operation.phase;
  }

  /** Names the walk of this phase of this operation. */
  get walk(): string {
    return `${this.operation.id}/${this.phase}`;
  }

  facts(type: string): TypeFacts {
    return this.privateTypes?.(type) ?? factsOf(this.tools.catalog, type);
  }

  /** Whether the instance was added since the last stable state. */
  isNew(instance: Instance): boolean {
    return instance.addedIn === this.stack.epoch;
  }

  setStack(changes: Partial<Stack>): void {
    this.stack = this.journal.update('stacks', this.stack, changes);
  }

  setOperation(changes: Partial<Operation>): void {
    this.operation = this.journal.update('operations', this.operation, changes);
  }

  setStatus(status: StackStatus, reason?: string): void {
    this.setStack({ status, statusReason: reason && this.withoutSecrets(reason) });
    this.journal.report(stackEvent(this.stack, this.operation, this.journal.now, this.tools.entropy));
  }

  /** Asks on behalf of the phase. The answer is dropped if the operation has moved on meanwhile. */
  ask<T extends Topic>(topic: T, request: RequestOf<T>, then: (answer: AnswerTo<T>) => void): void {
    const asked = this.phase;
    this.journal.ask(topic, request, (answer) => {
      if (this.phase === asked) then(answer);
    });
  }

  add(
    fields: Pick<Instance, 'logicalId' | 'type' | 'listed' | 'status' | 'declared'> & Partial<Instance>,
  ): Instance {
    const { id: stackId, place } = this.stack;
    // Ids that begin alike lie together in the store's index, so a sync writes few of its pages.
    const id = stackId.slice(-SHARED_ID_LENGTH) + this.tools.entropy.uuid().slice(SHARED_ID_LENGTH);
    const defaults = { id, stackId, place, role: 'pending', updatedAt: this.journal.now } as const;
    const instance = this.journal.insert('instances', merged(defaults, fields));
    this.holdings.set(instance);
    this.family.added++;
    return instance;
  }

  save(instance: Instance, changes: Partial<Instance>): Instance {
    const saved = this.journal.update('instances', this.holdings.get(instance.id), changes);
    this.holdings.set(saved);
    if (!saved.step) this.stirred.add(saved.id).add(saved.logicalId);
    return saved;
  }

  drop(instance: Instance): void {
    this.journal.remove('instances', this.holdings.get(instance.id));
    this.holdings.delete(instance);
    this.stirred.add(instance.id).add(instance.logicalId);
  }

  /** Sets an instance's status, with the event that says so. */
  report(
    instance: Instance,
    status: ResourceStatus,
    { reason: raw, declaration, changes }: Report = {},
  ): Instance {
    const reason = raw && this.withoutSecrets(raw);
    const news = { status, statusReason: reason, updatedAt: this.journal.now };
    const saved = this.save(instance, Object.assign(news, changes));
    this.journal.report({
      id: this.tools.entropy.uuid(),
      version: 1,
      stackId: this.stack.id,
      operationId: this.operation.id,
      token: this.operation.token,
      keyName: this.operation.keyName,
      at: this.journal.now,
      logicalId: saved.logicalId,
      physicalId: saved.identity?.physicalId ?? '',
      type: saved.type,
      status,
      reason,
      properties: declaration && propertiesText(declaration),
    });
    return saved;
  }

  /** A service's message may quote the value that it turned down. */
  withoutSecrets(text: string): string {
    const parameters = [this.target, this.stable].flatMap((each) => each?.revision.parameters ?? []);
    return withoutSecrets(text, parameters);
  }
}
