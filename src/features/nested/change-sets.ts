import { MOST_RESOURCES_ADDED } from '../../engine/nested/deploy.ts';
import type { ChangeSet, Forecast } from '../../model/change-set.ts';
import { rejectionFor, type Finding } from '../../model/finding.ts';
import type { Instance } from '../../model/instance.ts';
import type { Deployment } from '../../model/revision.ts';
import { ApiError } from '../../model/service.ts';
import { STACK_TYPE, type Stack } from '../../model/stack.ts';
import { put, type Write } from '../../model/store.ts';
import { disposalOf } from '../../plan/disposal.ts';
import { UNKNOWN_MARKER } from '../../plan/forecast/by-value.ts';
import { factsOf, type ChildOutlook } from '../../plan/forecast/comparison.ts';
import { Forecaster } from '../../plan/forecast/forecast.ts';
import { changesStackItself } from '../../plan/forecast/stack-itself.ts';
import { deploymentOf } from '../../runtime/revisions.ts';
import type { JsonObject } from '../../template/json.ts';
import { arnIn } from '../../template/place.ts';
import { EMPTY_TEMPLATE } from '../../template/template.ts';
import { isKnown, isObject, printable, type ValueObject } from '../../template/value.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { comparisonFor } from '../stacks/preview.ts';
import { proposeRevision } from '../stacks/proposal.ts';
import { isHalfDone } from '../stacks/updatable.ts';
import { revisionWrites, type Prepared } from '../templates/prepare.ts';
import { validateDeployment } from '../validation/validate.ts';
import { checkDescentEnds, type Ancestor } from './lineage.ts';
import { childInput, newChild } from './prepare-child.ts';

/** What the root's change set has in common with those of its nested stacks. */
export type RootChangeSet = Pick<ChangeSet, 'id' | 'name' | 'stackId' | 'createdAt' | 'settings'>;

interface Level {
  readonly stack: Stack;
  readonly after: Deployment;
  readonly changeSetId: string;
  readonly lineage: readonly Ancestor[];
}

interface Outcome {
  readonly forecast: Forecast;
  readonly findings?: readonly Finding[];
}

/** Makes a change set for every nested stack of a tree. Executing the root deploys the templates that they hold. */
export class NestedChangeSets {
  readonly writes: Write[] = [];
  readonly ids: string[] = [];
  /** Why the first child that cannot be deployed cannot. It fails the root's change set too. */
  failure?: string;
  private additions = 0;

  constructor(
    private readonly backend: Backend,
    private readonly root: RootChangeSet,
    private readonly validates: boolean,
  ) {}

  async outlooksOf(stack: Stack, after: Prepared): Promise<ReadonlyMap<string, ChildOutlook>> {
    const settled = { ...stack, settings: this.root.settings };
    const top = { stack: settled, after, changeSetId: this.root.id, lineage: [after] };
    const { children } = await this.descend(top);
    return children;
  }

  /** Children are forecast in dependency order, since one's outputs may be another's parameters. */
  private async descend(
    level: Level,
  ): Promise<{ forecaster: Forecaster; children: Map<string, ChildOutlook> }> {
    const { stack, after } = level;
    const children = new Map<string, ChildOutlook>();
    const { comparison, outside } = await comparisonFor(this.backend, stack, after);
    const forecaster = new Forecaster({ ...comparison, children }, outside);
    for (const [logicalId, sketch] of after.blueprint.resources) {
      if (sketch.definition.type === STACK_TYPE && this.failure === undefined) {
        const properties = forecaster.certainProperties(sketch);
        const outlook = await this.forecastChild(
          level,
          logicalId,
          properties,
          comparison.deployed.get(logicalId),
        );
        if (outlook) children.set(logicalId, outlook);
      }
      forecaster.compare(sketch);
    }
    for (const [logicalId, instance] of comparison.deployed) {
      if (instance.type !== STACK_TYPE || after.blueprint.resources.has(logicalId)) continue;
      const outlook = await this.forecastRemoval(level, instance);
      if (outlook) children.set(logicalId, outlook);
    }
    return { forecaster, children };
  }

  private async stackBehind(instance: Instance | undefined): Promise<Stack | undefined> {
    return instance?.identity && this.backend.store.get('stacks', instance.identity.identifier);
  }

  private async forecastChild(
    parent: Level,
    logicalId: string,
    properties: ValueObject,
    instance: Instance | undefined,
  ): Promise<ChildOutlook | undefined> {
    if (!isKnown(properties.TemplateURL ?? '')) return undefined;
    try {
      const existing = (await this.stackBehind(instance)) ?? newChild(this.backend, parent.stack, logicalId);
      const stack = { ...existing, settings: this.root.settings };
      const after = await this.propose(parent, stack, properties);
      const level = { stack, after, changeSetId: this.newId(stack), lineage: [...parent.lineage, after] };
      const { forecaster } = await this.descend(level);
      const { before, deployed } = forecaster.comparison;
      const forecast = forecaster.finish();
      const findings = this.validates
        ? await validateDeployment(this.backend, stack, after, deployed, { changes: forecast.changes })
        : undefined;
      this.writes.push(...revisionWrites(this.backend, after));
      this.record(parent, level, { forecast, findings });
      const isSame =
        before && forecast.changes.length === 0 && !isHalfDone(stack) && !changesStackItself(before, after);
      return {
        changeSetId: level.changeSetId,
        changesAnything: !isSame,
        keptOutputs: forecaster.keptOutputs(),
      };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.failure ??= `Nested change set for ${logicalId} was not successfully created: ${error.message}`;
      return undefined;
    }
  }

  private async propose(parent: Level, stack: Stack, properties: ValueObject): Promise<Prepared> {
    const { TemplateURL = null, Parameters = {}, Tags = [], NotificationARNs = [] } = properties;
    const given = {
      TemplateURL,
      Parameters,
      Tags,
      NotificationARNs: isKnown(NotificationARNs) ? NotificationARNs : [],
    };
    const declared = {
      properties: printable(given, UNKNOWN_MARKER) as JsonObject,
      stackTags: parent.after.revision.tags,
    };
    const unknown = Object.entries(isObject(Parameters) ? Parameters : {}).filter(
      ([, value]) => !isKnown(value),
    );
    const input = {
      ...childInput(this.backend, parent.stack, declared),
      unknownParameters: unknown.map(([key]) => key),
    };
    const after = await proposeRevision(this.backend, stack, input, 'change-set');
    if (after.revision.failure) throw invalid(after.revision.failure);
    checkDescentEnds(parent.lineage, after);
    if (stack.version === 0) this.additions += after.blueprint.resources.size;
    if (this.additions <= MOST_RESOURCES_ADDED) return after;
    throw invalid(`One operation may create at most ${MOST_RESOURCES_ADDED} resources across nested stacks.`);
  }

  private async forecastRemoval(parent: Level, instance: Instance): Promise<ChildOutlook | undefined> {
    const stack = await this.stackBehind(instance);
    const disposal = disposalOf(factsOf(this.backend.catalog, STACK_TYPE), instance.declared, 'removed');
    if (stack?.revisionId === undefined || disposal === 'Retain') return undefined;
    const after = deploymentOf(EMPTY_TEMPLATE, await this.backend.revisions.revision(stack.revisionId));
    const level = { stack, after, changeSetId: this.newId(stack), lineage: parent.lineage };
    this.record(parent, level, { forecast: (await this.descend(level)).forecaster.finish() });
    return { changeSetId: level.changeSetId, changesAnything: true, keptOutputs: new Set() };
  }

  private newId({ place }: Stack): string {
    return arnIn(place, 'cloudformation', `changeSet/${this.root.name}/${this.backend.entropy.uuid()}`);
  }

  private record(parent: Level, { stack, after, changeSetId }: Level, { forecast, findings }: Outcome): void {
    const failure = rejectionFor(findings ?? []);
    if (failure) this.failure ??= `Nested change set ${changeSetId} was not successfully created: ${failure}`;
    const revisionId = after.revision.id;
    const changeSet: ChangeSet = {
      ...this.root,
      id: changeSetId,
      version: 1,
      type: stack.version === 0 ? 'CREATE' : 'UPDATE',
      revisionId,
      includeNestedStacks: true,
      basis: stack.lastOperation?.id,
      forecast,
      findings,
      failure,
      nested: {
        parentId: parent.changeSetId,
        rootId: this.root.id,
        stackId: stack.id,
        stackName: stack.name,
        isRemoval: revisionId === stack.revisionId,
      },
    };
    this.ids.push(changeSetId);
    this.writes.push(put('changeSets', changeSet));
  }
}
