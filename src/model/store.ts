import type { Place } from '../template/place.ts';
import { creationIdOf, type ChangeSet } from './change-set.ts';
import type { DriftDetection, ResourceDrift } from './drift.ts';
import type { Event } from './event.ts';
import type { Export } from './export.ts';
import type { GeneratedTemplate } from './generated-template.ts';
import type { ImportClaim } from './import-claim.ts';
import { listedTargetOf, type HookResult } from './hook.ts';
import type { Instance } from './instance.ts';
import type { Job } from './job.ts';
import type { Message } from './message.ts';
import type { DriftWatch } from './monitoring.ts';
import type { Notice } from './notice.ts';
import type { Operation } from './operation.ts';
import type { OrganizationRecord } from './organization.ts';
import type { Reclaim } from './reclaim.ts';
import {
  isEnabledHook,
  type HandledResource,
  type HandlerProgress,
  type RegistryType,
  type TypeCode,
  type TypeRegistration,
  type TypeVersion,
} from './registry.ts';
import type { Refactor } from './refactor.ts';
import type { Revision, TemplateText } from './revision.ts';
import {
  isUnfinished,
  type SetDefinition,
  type SetOperation,
  type SetSelection,
  type SetTask,
  type StackInstance,
  type StackSet,
} from './stack-set.ts';
import type { Scan, ScannedResource } from './scan.ts';
import type { Stack } from './stack.ts';

export interface Rows {
  stacks: Stack;
  revisions: Revision;
  templates: TemplateText;
  instances: Instance;
  operations: Operation;
  messages: Message;
  events: Event;
  changeSets: ChangeSet;
  exports: Export;
  driftDetections: DriftDetection;
  resourceDrifts: ResourceDrift;
  reclaims: Reclaim;
  hookResults: HookResult;
  importClaims: ImportClaim;
  refactors: Refactor;
  scans: Scan;
  scannedResources: ScannedResource;
  generatedTemplates: GeneratedTemplate;
  jobs: Job;
  notices: Notice;
  organizations: OrganizationRecord;
  stackSets: StackSet;
  setDefinitions: SetDefinition;
  stackInstances: StackInstance;
  setOperations: SetOperation;
  setSelections: SetSelection;
  setTasks: SetTask;
  driftWatches: DriftWatch;
  types: RegistryType;
  typeVersions: TypeVersion;
  typeCode: TypeCode;
  typeRegistrations: TypeRegistration;
  handlerProgress: HandlerProgress;
  handledResources: HandledResource;
}
export type Table = keyof Rows;

export function placeKey({ account, region }: Place): string {
  return `${account}/${region}`;
}

function when(holds: boolean, value: string): string | undefined {
  return holds ? value : undefined;
}

/** What each table's rows can be found by. A row for which a lookup is undefined is not found by it. */
export const LOOKUPS = {
  stacks: {
    place: (stack) => placeKey(stack.place),
    /** Unique together with `liveName`. */
    livePlace: (stack) => when(stack.status !== 'DELETE_COMPLETE', placeKey(stack.place)),
    liveName: (stack) => when(stack.status !== 'DELETE_COMPLETE', stack.name),
    /** Unique in its place among aliases and live names alike. */
    alias: (stack) => stack.alias,
  },
  revisions: {},
  templates: {},
  instances: {
    stackId: (instance) => instance.stackId,
    listedAs: (instance) => when(instance.listed, instance.logicalId),
    physicalId: (instance) => instance.identity?.physicalId,
    orphanedIn: (instance) => when(instance.role === 'released', placeKey(instance.place)),
  },
  operations: {
    stackId: (operation) => operation.stackId,
    /** Unique together with `stackId`. */
    token: (operation) => operation.token,
    /** Those that a driver must take up. A refactor's are ended by its job. */
    unfinished: (operation) => when(operation.phase !== 'done' && operation.refactorId === undefined, 'yes'),
  },
  messages: { stackId: (message) => message.stackId },
  events: { stackId: (event) => event.stackId },
  changeSets: {
    /** The stack's id, until the change set is executed. Unique together with `name`. */
    listedIn: (changeSet) =>
      when(changeSet.operationId === undefined && !changeSet.nested, changeSet.stackId),
    name: (changeSet) => changeSet.name,
    creationId: (changeSet) => creationIdOf(changeSet),
  },
  exports: { place: (exported) => placeKey(exported.place), stackId: (exported) => exported.stackId },
  driftDetections: { stackId: (detection) => detection.stackId },
  resourceDrifts: { stackId: (drift) => drift.stackId },
  reclaims: {},
  hookResults: {
    place: (result) => placeKey(result.place),
    typeArn: (result) => result.hook.arn,
    askedBy: (result) => result.askedBy,
    listedTarget: listedTargetOf,
  },
  importClaims: {},
  refactors: { place: (refactor) => placeKey(refactor.place) },
  scans: {
    place: (scan) => placeKey(scan.place),
    /** Unique together with `place`. */
    token: (scan) => scan.token,
    /** Unique, so that scans take turns. */
    runningIn: (scan) => when(scan.status === 'IN_PROGRESS', placeKey(scan.place)),
  },
  scannedResources: { scanId: (resource) => resource.scanId },
  generatedTemplates: {
    place: (generated) => placeKey(generated.place),
    /** Unique together with `place`. */
    name: (generated) => generated.name,
  },
  jobs: { unfinished: () => 'yes' },
  notices: { jobId: (notice) => notice.jobId },
  driftWatches: { status: (watch) => watch.status },
  organizations: {},
  stackSets: {
    place: (set) => placeKey(set.place),
    /** Unique together with `liveName`. */
    livePlace: (set) => when(set.status === 'ACTIVE', placeKey(set.place)),
    liveName: (set) => when(set.status === 'ACTIVE', set.name),
    autoDeploysIn: (set) =>
      when(set.status === 'ACTIVE' && set.autoDeployment?.Enabled === true, set.place.account),
  },
  setDefinitions: {},
  stackInstances: {
    setId: (instance) => instance.setId,
    region: (instance) => instance.place.region,
    /** Unique. */
    stackId: (instance) => instance.stackId,
  },
  setOperations: {
    setId: (operation) => operation.setId,
    unfinishedIn: (operation) => when(isUnfinished(operation), operation.setId),
  },
  setSelections: {},
  setTasks: {
    operation: (task) => task.operation,
    pendingIn: (task) => when(task.status === 'PENDING', `${task.operation}/${task.place.region}`),
    runningIn: (task) => when(task.status === 'RUNNING', task.operation),
    awaitedStack: (task) => (task.status === 'RUNNING' ? task.stackId : undefined),
  },
  types: {
    place: (type) => placeKey(type.place),
    enabledHookIn: (type) => when(isEnabledHook(type), placeKey(type.place)),
  },
  typeVersions: { typeArn: (version) => version.typeArn },
  typeCode: {},
  typeRegistrations: {
    place: (registration) => placeKey(registration.place),
    typeArn: (registration) => registration.typeArn,
    /** Unique together with `typeArn`. */
    clientToken: (registration) => registration.clientToken,
  },
  handlerProgress: {},
  handledResources: {},
} satisfies { [T in Table]: Record<string, (row: Rows[T]) => string | undefined> };

export type Filter<T extends Table> = Partial<Record<keyof (typeof LOOKUPS)[T], string>>;

export interface PageRequest {
  readonly limit: number;
  readonly newestFirst?: boolean;
  /** The `next` of the page before. Rows that arrive meanwhile do not move it. */
  readonly after?: number;
}

export interface Page<R> {
  readonly rows: R[];
  readonly next?: number;
}

export interface Write {
  readonly table: Table;
  /** To be stored: inserted at version 1, and otherwise over the version before its own. */
  readonly row: Rows[Table];
  /** Deletes the row instead, if it is stored at its own version. */
  readonly remove?: boolean;
}

export function put<T extends Table>(table: T, row: Rows[T]): Write {
  return { table, row };
}

export function remove<T extends Table>(table: T, row: Rows[T]): Write {
  return { table, row, remove: true };
}

/** The rows are the truth. Lists come in the order of insertion. */
export interface Store {
  get<T extends Table>(table: T, id: string): Promise<Rows[T] | undefined>;
  find<T extends Table>(table: T, filter: Filter<T>): Promise<Rows[T][]>;
  page<T extends Table>(table: T, filter: Filter<T>, request: PageRequest): Promise<Page<Rows[T]>>;
  count<T extends Table>(table: T, filter: Filter<T>): Promise<number>;
  /** All or nothing, and each row once. Rejects with `Conflict` if a version or a unique name does not hold. */
  commit(writes: readonly Write[]): Promise<void>;
  /** Resolves once everything committed so far is on disk. */
  synced(): Promise<void>;
}
