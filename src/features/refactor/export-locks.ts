import { flawIn } from '../../engine/exports.ts';
import { exportId, type Export } from '../../model/export.ts';
import type { RefactoredStack } from '../../model/refactor.ts';
import type { Stack } from '../../model/stack.ts';
import { put, remove, type Store, type Write } from '../../model/store.ts';
import { findCycle } from '../../template/graph.ts';
import { own } from '../../template/json.ts';
import { exportRequest, importsAmong } from '../../template/outside.ts';
import { invalid } from '../requests/refusals.ts';

/** A stack's row as it is, and what the refactor makes of it. */
export interface Transition {
  readonly stack: Stack;
  readonly after: RefactoredStack;
}

export function exportsOf({ outputs }: RefactoredStack): string[] {
  return outputs.flatMap(({ exportName }) => exportName ?? []);
}

type Offer = Pick<Export, 'value' | 'stackId' | 'stackName' | 'rootId'>;

function offersOf(transitions: readonly Transition[]): Map<string, Offer> {
  const offers = new Map<string, Offer>();
  for (const { stack, after } of transitions) {
    for (const { exportName, value } of after.outputs) {
      if (exportName === undefined) continue;
      const flaw = flawIn({ exportName, value });
      if (flaw !== undefined) throw invalid(flaw);
      const rival = offers.get(exportName);
      if (rival)
        throw invalid(`Export with name ${exportName} is already exported by stack ${rival.stackName}`);
      offers.set(exportName, {
        value,
        stackId: stack.id,
        stackName: stack.name,
        rootId: stack.rootId ?? stack.id,
      });
    }
  }
  return offers;
}

/** Stacks that import from each other in a circle could never be deleted. */
function checkNoNewCircle(transitions: readonly Transition[]): void {
  const circleOf = (
    sideOf: (each: Transition) => Pick<Stack, 'imports' | 'exports'>,
  ): string[] | undefined => {
    const sources = (user: Transition): string[] =>
      transitions
        .filter((each) => sideOf(each).exports.some((name) => sideOf(user).imports.includes(name)))
        .map(({ stack }) => stack.name);
    return findCycle(new Map(transitions.map((each) => [each.stack.name, sources(each)])));
  };
  const circle = circleOf(({ after }) => ({
    imports: importsAmong(after.outside),
    exports: exportsOf(after),
  }));
  if (!circle || circleOf(({ stack }) => stack)) return;
  throw invalid(
    `The stacks would import from each other in a circle, and so could never be deleted: ${circle.join(', ')}.`,
  );
}

function writeFor(
  name: string,
  row: Export | undefined,
  offer: Offer | undefined,
  transitions: readonly Transition[],
): Write {
  const isOurs = transitions.some(({ stack }) => stack.id === row?.stackId);
  if (offer && row && !isOurs)
    throw invalid(`Export with name ${name} is already exported by stack ${row.stackName}`);
  const outsiders = (row?.importers ?? []).filter(
    (user) => !transitions.some(({ stack }) => stack.name === user),
  );
  const next = offer ?? (isOurs ? undefined : row);
  if (outsiders.length > 0 && next?.value !== row?.value)
    throw invalid(
      `Cannot ${next ? 'update' : 'delete'} export ${name} as it is in use by ${outsiders.join(', ')}.`,
    );
  const valueIn = ({ after }: Transition): string | undefined => own(after.outside, exportRequest(name).key);
  const users = transitions.filter((each) => valueIn(each) !== undefined);
  const misled = users.find((each) => valueIn(each) !== next?.value);
  if (misled)
    throw invalid(
      `Stack ${misled.stack.name} imports ${name}, which ${next ? 'has changed' : 'no stack would export'}.`,
    );
  if (!next) return remove('exports', row as Export);
  const { place } = (transitions[0] as Transition).stack;
  const importers = [...outsiders, ...users.map(({ stack }) => stack.name)];
  return put('exports', {
    ...next,
    id: exportId(place, name),
    version: (row?.version ?? 0) + 1,
    place,
    name,
    importers,
  });
}

/**
 * The exports and their locks as the refactor leaves them. An export may change hands while it is in use, if it
 * keeps its value. Throws if another stack is in the way.
 */
export async function exportWrites(store: Store, transitions: readonly Transition[]): Promise<Write[]> {
  checkNoNewCircle(transitions);
  const offers = offersOf(transitions);
  const seen = new Set<string>();
  const writes: Write[] = [];
  for (const { stack, after } of transitions) {
    const names = [...stack.exports, ...stack.imports, ...exportsOf(after), ...importsAmong(after.outside)];
    for (const name of names) {
      if (seen.has(name)) continue;
      seen.add(name);
      const row = await store.get('exports', exportId(stack.place, name));
      const isWanted =
        offers.has(name) || transitions.some((each) => importsAmong(each.after.outside).includes(name));
      if (row || isWanted) writes.push(writeFor(name, row, offers.get(name), transitions));
    }
  }
  return writes;
}
