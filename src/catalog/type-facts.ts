import { own, setOwn, type Json } from '../template/json.ts';
import { isKnown, printable } from '../template/value.ts';
import type { Corrections, EffectRule, Rollback } from './corrections.ts';
import type { Edit, Effect, PropertyPath, Refusal, TypeFacts, Undoing } from './facts.ts';
import { compileIdentify } from './identify.ts';
import { namingOf } from './naming.ts';
import { DATA_STORES } from './overlay/data-stores.ts';
import type { TypeRecord } from './record.ts';
import { changes, differ, doubted, refuseIf, softened, valuesAt } from './rules.ts';

function pathsOf(paths: readonly string[] = []): PropertyPath[] {
  return paths.map((path) => path.split('/'));
}

function effectUnder(rule: EffectRule | undefined, property: string, edit: Edit): Effect | undefined {
  if (!rule) return undefined;
  const changed = changes(edit, property);
  // An unknown that looks the same may still have been reported as changed, so it is not dismissed.
  if (changed === 'no' && isKnown(edit.after[property] ?? null)) return undefined;
  const effect = typeof rule === 'function' ? rule(edit, property) : rule;
  return effect && changed !== 'yes' ? softened(effect) : effect;
}

/** These paths are from the guide of 2023, and services have since learnt to update some of them. */
function refuseNotUpdatable(paths: readonly PropertyPath[], { before, after }: Edit): Refusal[] {
  return paths.flatMap((path) => {
    const changed = differ(valuesAt(before, path), valuesAt(after, path));
    return refuseIf(doubted(changed), path[0] ?? '', `Updates of ${path.join('.')} are not supported.`);
  });
}

function undoingOf({ before, after }: Edit, { kept = [], refusals = [] }: Rollback = {}): Undoing {
  const properties: Record<string, Json> = {};
  for (const name of new Set([...Object.keys(after), ...kept])) {
    const value = own(kept.includes(name) ? before : after, name);
    if (value !== undefined) setOwn(properties, name, isKnown(value) ? value : printable(value));
  }
  return { properties, refusals: [...refusals], kept: [...kept] };
}

/** Lays a type's corrections over its generated record. */
export function factsOfRecord(record: TypeRecord, corrections: Corrections = {}): TypeFacts {
  const {
    holdsData = record.holdsData === true || DATA_STORES.has(record.type),
    effects = {},
    moves = {},
  } = corrections;
  const naming = namingOf(record.name, corrections.name);
  let identify: TypeFacts['identify'] | undefined;
  return {
    type: record.type,
    schema: record.schema,
    replacing: pathsOf(record.replacing),
    mayReplace: pathsOf(record.mayReplace),
    interrupting: pathsOf(record.interrupting),
    writeOnly: pathsOf(record.writeOnly),
    readOnly: pathsOf(record.readOnly),
    identifiedBy: record.identifiedBy ?? [],
    attributes: record.attributes ?? [],
    deletesFirst: record.deletesFirst ?? false,
    takesSnapshots: record.takesSnapshots ?? false,
    scope: corrections.scope ?? record.scope ?? 'region',
    ...(naming && { naming }),
    ...(record.tagging && { tagging: record.tagging }),
    numberedWithin: corrections.numberedWithin,
    skipsSnapshot: corrections.skipsSnapshot,
    quota: corrections.quota,
    managedByAws: corrections.managedByAws,
    holdsData: typeof holdsData === 'function' ? holdsData : () => holdsData,
    defaultDeletionPolicy: corrections.defaultDeletionPolicy ?? (() => 'Delete'),
    identify(request) {
      identify ??= compileIdentify(record, corrections);
      return identify(request);
    },
    effectOf: (property, edit) => effectUnder(own(effects, property), property, edit),
    moves: (attribute, edit) => own(moves, attribute)?.(edit),
    refuseCreate: corrections.refuseCreate ?? (() => []),
    refuseUpdate:
      corrections.refuseUpdate ?? ((edit) => refuseNotUpdatable(pathsOf(record.notUpdatable), edit)),
    refuseReplacement: corrections.refuseReplacement ?? (() => []),
    undo: (edit) => undoingOf(edit, corrections.undo?.(edit)),
  };
}
