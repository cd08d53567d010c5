import type { Instance } from '../../model/instance.ts';
import type { UpdateRequest } from '../../model/provider.ts';
import { own, type Json, type JsonObject } from '../../template/json.ts';
import { sameValue } from '../../template/value.ts';
import type { Run } from '../run.ts';

/** What a provider noted in this epoch. A rollback that has new values to apply is no plain return, and gets none. */
export function notesFor(run: Run, { notes, divergedIn }: Instance): UpdateRequest['notes'] {
  const { epoch } = run.stack;
  const taken = notes?.epoch === epoch ? notes.taken : undefined;
  if (run.phase !== 'undo') return taken;
  return divergedIn === epoch ? undefined : (taken ?? {});
}

/** Properties that a failed update already aimed at, and may not have reached: each with a value it may still have. */
export function unreachedBy(
  { attemptedFrom }: Instance,
  previous: JsonObject,
  properties: JsonObject,
): UpdateRequest['unreached'] {
  if (!attemptedFrom) return undefined;
  const unreached = new Map<string, Json>();
  for (const version of attemptedFrom) {
    for (const name of Object.keys({ ...version, ...properties })) {
      const wanted = own(properties, name);
      if (sameValue(own(previous, name), wanted) && !sameValue(own(version, name), wanted))
        unreached.set(name, own(version, name) ?? null);
    }
  }
  return Object.fromEntries(unreached);
}
