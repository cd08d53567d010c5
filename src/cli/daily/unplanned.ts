import type { ResourceChange } from '@aws-sdk/client-cloudformation';
import { awsCatalog } from '../../catalog/catalog.ts';
import type { Danger } from '../../features/hooks/dangers.ts';
import type { Plan } from '../../plan/offline/plan.ts';
import type { Client } from '../client/connect.ts';
import { callOwnRoute } from '../client/own-routes.ts';
import type { Submitted } from './change-set.ts';

/** Undefined where no Formwork server answers. */
async function dangersOnServer(client: Client, changeSet: string): Promise<Danger[] | undefined> {
  const asking = callOwnRoute<{ dangers?: Danger[] }>(client, 'dangers', { query: { changeSet } });
  return (await asking.catch(() => undefined))?.dangers;
}

/** Whether the plan has already judged each property that might replace the resource. */
function isJudged({ LogicalResourceId, Details = [] }: ResourceChange, plan: Plan): boolean {
  const causes = plan.changes.find(({ logicalId }) => logicalId === LogicalResourceId)?.causes ?? [];
  return Details.every(
    ({ Target: { Name = '', RequiresRecreation = 'Never' } = {} }) =>
      RequiresRecreation === 'Never' || causes.some(({ message }) => message.includes(Name)),
  );
}

function deedOf({ Action, Replacement }: ResourceChange, countsDoubts: boolean): string | undefined {
  if (Action === 'Remove') return 'removes';
  if (Replacement === 'True') return 'replaces';
  return countsDoubts && Replacement === 'Conditional' ? 'may replace' : undefined;
}

function listedLosses(changes: readonly ResourceChange[], plan: Plan, countsDoubts: boolean): Danger[] {
  const foreseen = new Set(
    plan.changes
      .filter(({ action }) => action === 'replace' || action === 'remove')
      .map(({ logicalId }) => logicalId),
  );
  return changes.flatMap((change) => {
    const { LogicalResourceId: path = '', ResourceType: type = '' } = change;
    const deed = deedOf(change, countsDoubts && !isJudged(change, plan));
    if (deed === undefined || foreseen.has(path) || awsCatalog(type)?.holdsData({}) === false) return [];
    return { path, message: `The change set ${deed} ${path} (${type}), which holds data.` };
  });
}

/**
 * A plan that is made here takes stored values and published templates to be unchanged, and a change set reads them
 * anew. `Conditional` is often a false alarm, so it counts only where the plan did assume something, and no server
 * can plan the change set itself.
 */
export async function unplannedLosses(client: Client, submitted: Submitted, plan: Plan): Promise<string[]> {
  const dangers = await dangersOnServer(client, submitted.id);
  const countsDoubts = dangers === undefined && plan.assumptions.length > 0;
  const listed = listedLosses(submitted.changes, plan, countsDoubts);
  const planned = [...plan.changes, ...plan.unknowns].filter(({ risk }) => risk === 'destructive');
  const known = new Set([
    ...planned.map(({ logicalId }) => logicalId ?? ''),
    ...listed.map(({ path }) => path),
  ]);
  return [
    ...listed.map(({ message }) => message),
    ...(dangers ?? [])
      .filter(({ path }) => !known.has(path))
      .map(({ path, message }) => `The server's own plan finds more. ${path || 'The stack'}: ${message}`),
  ];
}
