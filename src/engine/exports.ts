import { exportId, type Export } from '../model/export.ts';
import type { Output } from '../model/stack.ts';
import { Unknown } from '../template/value.ts';
import type { Run } from './run.ts';

/** An output as far as it is known. Before the resources exist, its value may not be. */
export interface Offer {
  readonly exportName?: string | Unknown;
  readonly value: string | Unknown;
}

/**
 * A rollback puts values back whoever imports them. It leaves the exports that it no longer offers for its
 * cleanup, by when the stacks of its own tree that began to import them have let go.
 */
type Mode = 'respect-locks' | 'restore';

const LONGEST_VALUE = 1024;

function exportNames(offers: readonly Offer[]): string[] {
  return offers.flatMap(({ exportName }) => (typeof exportName === 'string' ? [exportName] : []));
}

function rootIdOf({ stack }: Run): string {
  return stack.rootId ?? stack.id;
}

export function flawIn({ exportName, value }: Offer): string | undefined {
  if (typeof exportName !== 'string') return undefined;
  if (!/^[\x20-\x7e]{1,255}$/.test(exportName))
    return `The export name "${exportName}" must be 1 to 255 plain characters`;
  if (value instanceof Unknown) return undefined;
  if (value.trim() === '')
    return `Cannot export ${exportName}. Exported values must not be empty or whitespace-only.`;
  if (value.length <= LONGEST_VALUE) return undefined;
  return `Cannot export ${exportName} with length ${value.length}. Max length of ${LONGEST_VALUE} exceeded.`;
}

function objectionTo(run: Run, exported: Export, offers: readonly Offer[], mode: Mode): string | undefined {
  const { name, importers } = exported;
  // An update may have moved the export to another stack of the tree, which gives it up only in its cleanup.
  const isTakenBack = mode === 'restore' && exported.rootId === rootIdOf(run);
  if (exported.stackId !== run.stack.id && !isTakenBack) {
    return `Export with name ${name} is already exported by stack ${exported.stackName}`;
  }
  if (importers.length === 0 || mode === 'restore') return undefined;
  const users =
    importers.length > 3 ? `${importers.slice(0, 3).join(', ')} (and more)` : importers.join(', ');
  const offer = offers.find(({ exportName }) => exportName === name);
  if (!offer && offers.some(({ exportName }) => exportName instanceof Unknown)) return undefined;
  if (!offer) return `Delete canceled. Cannot delete export ${name} as it is in use by ${users}.`;
  if (offer.value instanceof Unknown || offer.value === exported.value) return undefined;
  return `Update canceled. Cannot update export ${name} as it is in use by ${users}.`;
}

/** Whether another stack of the tree has just changed one of these exports. They must then be read again. */
export function areStale({ journal, stack }: Run, names: readonly string[]): boolean {
  return names.some((name) => journal.hasWritten('exports', exportId(stack.place, name)));
}

export function readExports(
  run: Run,
  names: readonly string[],
  then: (existing: readonly Export[]) => void,
): void {
  run.ask('exports', { place: run.stack.place, names }, (existing) => {
    if (areStale(run, names)) readExports(run, names, then);
    else then(existing);
  });
}

/** Finds out whether the stack's exports may become `offers`. */
export function checkExports(
  run: Run,
  offers: readonly Offer[],
  mode: Mode,
  then: (objection: string | undefined, existing: readonly Export[]) => void,
): void {
  const offered = exportNames(offers);
  const repeated = offered.find((name, at) => offered.indexOf(name) !== at);
  if (repeated !== undefined)
    return then(`The Outputs section contains duplicate Export names: [${repeated}]`, []);
  const flaw = offers.map(flawIn).find(Boolean);
  if (flaw !== undefined) return then(flaw, []);
  const names = [...new Set([...offered, ...run.stack.exports])];
  if (names.length === 0) return then(undefined, []);
  readExports(run, names, (found) => {
    const existing = found.filter(({ stackId, name }) => stackId === run.stack.id || offered.includes(name));
    then(existing.map((exported) => objectionTo(run, exported, offers, mode)).find(Boolean), existing);
  });
}

/** Makes the exports among `outputs` the stack's own, unless another stack is in the way. */
export function setExports(
  run: Run,
  outputs: readonly Output[],
  mode: Mode,
  then: (objection?: string) => void,
): void {
  checkExports(run, outputs, mode, (objection, existing) => {
    if (objection) return then(objection);
    const { journal, stack } = run;
    const names = exportNames(outputs);
    for (const exported of existing) {
      const value = outputs.find(({ exportName }) => exportName === exported.name)?.value;
      if (value === undefined && mode === 'restore') names.push(exported.name);
      else if (value === undefined) journal.remove('exports', exported);
      else if (value !== exported.value || exported.stackId !== stack.id)
        journal.update('exports', exported, { value, stackId: stack.id, stackName: stack.name });
    }
    for (const { exportName: name, value } of outputs) {
      if (name === undefined || existing.some((exported) => exported.name === name)) continue;
      const { place, id: stackId, name: stackName } = stack;
      journal.insert('exports', {
        id: exportId(place, name),
        place,
        name,
        value,
        stackId,
        stackName,
        rootId: rootIdOf(run),
        importers: [],
      });
    }
    run.setStack({ exports: names });
    then();
  });
}
