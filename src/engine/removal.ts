import type { Instance, Release } from '../model/instance.ts';
import { STACK_TYPE } from '../model/stack.ts';
import { findCycle, reversed, type Graph } from '../template/graph.ts';
import { departureOf, disposalFor, retention } from './disposal.ts';
import { consultOnResource } from './hooks/consult.ts';
import { startConclude } from './nested/conclude.ts';
import type { Run } from './run.ts';
import { forget, refuseDelete, skipDelete, startDelete } from './steps/delete.ts';
import { Traversal, type Visit } from './traversal.ts';

/** A nested stack may be waiting for its root, which is the only one that can let it finish. */
function letGo(run: Run, instance: Instance, release: Release): void {
  if (instance.type === STACK_TYPE) startConclude(run, instance, release);
  else skipDelete(run, instance, release);
}

/** Only the delete of a stack asks the hooks. A rollback or a cleanup that they could stop would never end. */
function isClearedByHooks(run: Run, instance: Instance): boolean {
  if (!run.hooks || run.operation.course !== 'DELETE') return true;
  const ruling = consultOnResource(run, { logicalId: instance.logicalId, type: instance.type, instance });
  if (typeof ruling === 'object') refuseDelete(run, instance, ruling.refusal);
  return ruling === 'cleared';
}

function remove(run: Run, instance: Instance): void {
  const departure = departureOf(run, instance);
  if (instance.vanished) {
    run.drop(instance);
  } else if (instance.imported && departure === 'create-rolled-back') {
    // It was there before the stack took it in, so it is handed back untouched.
    run.drop(run.report(instance, 'IMPORT_ROLLBACK_COMPLETE'));
  } else if (!instance.identity) {
    // A failed replacement made nothing, and its logical id lives on: there is no deletion to report.
    forget(run, instance.listed ? run.report(instance, 'DELETE_COMPLETE') : instance);
  } else if (run.phase === 'teardown' && run.operation.skip?.includes(instance.logicalId)) {
    letGo(run, instance, { cause: 'abandoned', reason: 'It was named in RetainResources.' });
  } else {
    const disposal = disposalFor(run, instance, departure);
    if (disposal === 'Retain') letGo(run, instance, retention(departure));
    else if (isClearedByHooks(run, instance))
      startDelete(run, instance, {
        snapshot: disposal === 'Snapshot',
        undoesCreate: departure === 'create-rolled-back',
      });
  }
}

function dependenciesOf({ declared, attempted }: Instance): string[] {
  return [...new Set([...declared.dependsOn, ...(attempted?.dependsOn ?? [])])];
}

/** A nested stack that stays cleans up where its old self would have been deleted. */
function graphOf(leaving: readonly Instance[], children: readonly Instance[]): Graph {
  const own = leaving.map((instance) => [instance.id, dependenciesOf(instance)] as const);
  const graph = new Map([
    ...own,
    ...children.map(({ id, formerDependsOn = [] }) => [id, formerDependsOn] as const),
  ]);
  // Updates that failed one after another can leave generations that disagree about the order.
  if (children.length === 0 || !findCycle(graph)) return graph;
  for (const { id } of children) graph.set(id, []);
  return graph;
}

/** Removes instances in reverse order of their own dependencies, and lets the nested stacks that stay clean up. */
export function removalOf(
  run: Run,
  leaving: readonly Instance[],
  children: readonly Instance[] = [],
): Traversal {
  const visit = (id: string): Visit => {
    const instance = run.holdings.find(id);
    if (!instance) return 'done';
    if (instance.step) return 'waiting';
    if (instance.settled?.walk === run.walk) return instance.settled.failed ? 'failed' : 'done';
    if (children.some((child) => child.id === id)) startConclude(run, instance);
    else remove(run, instance);
    const left = run.holdings.find(id);
    if (!left) return 'done';
    // A hook's refusal settles it at once, with no step to wait for.
    return !left.step && left.settled?.walk === run.walk ? 'failed' : 'waiting';
  };
  return new Traversal(run, reversed(graphOf(leaving, children)), visit);
}
