import type { DeploymentMode } from '@aws-sdk/client-cloudformation';
import type { DriftReversal, Forecast } from '../../model/change-set.ts';
import type { Instance } from '../../model/instance.ts';
import type { Deployment } from '../../model/revision.ts';
import type { Stack } from '../../model/stack.ts';
import { forecastReverting } from '../../plan/drift/revert.ts';
import type { Comparison } from '../../plan/forecast/comparison.ts';
import { forecast } from '../../plan/forecast/forecast.ts';
import { changesStackItself } from '../../plan/forecast/stack-itself.ts';
import { lookUpOutside } from '../../runtime/look-up.ts';
import { listed } from '../../template/diagnostic.ts';
import { splitDynamicReferences } from '../../template/dynamic-references.ts';
import type { OutsideValues } from '../../template/outside.ts';
import type { Backend } from '../backend.ts';
import { observeAll } from '../drift/observe.ts';
import { invalid } from '../requests/refusals.ts';
import { knowingTypesOf } from '../templates/private-types.ts';
import { currentInstances } from './deployed.ts';
import { checkUpdateCanSnapshot } from './snapshots.ts';
import { isHalfDone } from './updatable.ts';

function checkTypesKept(deployed: ReadonlyMap<string, Instance>, { blueprint }: Deployment): void {
  const retyped = [...deployed.values()].filter(({ logicalId, type }) => {
    return (blueprint.resources.get(logicalId)?.definition.type ?? type) !== type;
  });
  if (retyped.length === 0) return;
  throw invalid(
    `Update of resource type is not permitted. The new template modifies resource type of the following resources: ${listed(retyped.map(({ logicalId }) => logicalId))}`,
    'Give the resource of the new type a new logical id.',
  );
}

async function withPresentExports(
  backend: Backend,
  { revision, blueprint }: Deployment,
): Promise<OutsideValues> {
  const outside = { ...revision.outside };
  for (const request of blueprint.outside.filter(({ kind }) => kind === 'export')) {
    const found = await lookUpOutside(backend, revision.stack.place, request);
    if ('value' in found) outside[found.key] = found.value;
  }
  return outside;
}

/** Reads again the SSM parameters that the last deployment named only once it had its resources. */
async function lateValuesOf(
  backend: Backend,
  stack: Stack,
  { revision }: Deployment,
): Promise<OutsideValues | undefined> {
  const late: [string, string][] = [];
  for (const key of Object.keys(stack.stable?.outside ?? {})) {
    if (!key.startsWith('{{') || key in revision.outside) continue;
    const reference = splitDynamicReferences(key).find((piece) => typeof piece !== 'string');
    if (reference?.service !== 'ssm') continue;
    const { name, version } = reference;
    const found = await lookUpOutside(backend, stack.place, { kind: 'parameter', key, name, version });
    if ('value' in found) late.push([key, found.value]);
  }
  return late.length > 0 ? Object.fromEntries(late) : undefined;
}

export interface Preview {
  readonly forecast: Forecast;
  readonly reversal?: DriftReversal;
  readonly changesAnything: boolean;
  /** The stack's current instances, by logical id. */
  readonly deployed: ReadonlyMap<string, Instance>;
}

export async function comparisonFor(
  backend: Backend,
  stack: Stack,
  after: Deployment,
): Promise<{ comparison: Comparison; outside: OutsideValues }> {
  const { revisions } = backend;
  const deployed = await currentInstances(backend, stack);
  const { catalog } = await knowingTypesOf(backend, after.revision, deployed.values());
  checkTypesKept(deployed, after);
  const before = stack.revisionId === undefined ? undefined : await revisions.deployment(stack.revisionId);
  return {
    comparison: { catalog, before, after, deployed, lateValues: await lateValuesOf(backend, stack, after) },
    outside: await withPresentExports(backend, after),
  };
}

export interface PreviewOptions {
  /** Only with `REVERT_DRIFT` are the stack's resources read. */
  readonly mode?: DeploymentMode;
  readonly children?: Comparison['children'];
  readonly isImport?: boolean;
}

/** What deploying `after` would do to the stack. */
export async function preview(
  backend: Backend,
  stack: Stack,
  after: Deployment,
  { mode, children, isImport }: PreviewOptions = {},
): Promise<Preview> {
  const { comparison: plain, outside } = await comparisonFor(backend, stack, after);
  const comparison = { ...plain, children, isImport };
  const { before, deployed } = comparison;
  if (after.revision.failure)
    return { forecast: { changes: [], changesWithValues: [] }, changesAnything: true, deployed };
  const observations = mode === 'REVERT_DRIFT' ? await observeAll(backend, deployed.values()) : undefined;
  const expected = observations
    ? forecastReverting(comparison, outside, { observations, at: backend.clock.now() })
    : { forecast: forecast(comparison, outside) };
  await checkUpdateCanSnapshot(backend, expected.forecast.changes);
  const changesAnything =
    !before || expected.forecast.changes.length > 0 || isHalfDone(stack) || changesStackItself(before, after);
  return { ...expected, changesAnything, deployed };
}
