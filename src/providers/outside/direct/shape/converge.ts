import type { Made, Owner, Pending, Progress, Tag } from '../../../../model/provider.ts';
import { own, type Json, type JsonObject } from '../../../../template/json.ts';
import { sameValue } from '../../../../template/value.ts';
import { CallError, isCloudError } from '../../aws.ts';
import { isInDoubt } from '../../back-off.ts';
import { identityOf, notFound, sight, type Attempt } from './attempt.ts';
import type { Change, Next, Setting } from './definition.ts';
import { declaredTags, hasRoomForMark, isMarked, tagEdits, wantedTags, withMark } from './tags.ts';

export interface Goal {
  readonly id: string;
  readonly properties: JsonObject;
  readonly previous: JsonObject;
  readonly token: string;
  readonly creating: boolean;
  readonly rollingBack: boolean;
  readonly owner?: Owner;
  readonly previousTags?: readonly Tag[];
  readonly notes?: JsonObject;
}

type Stage = (change: Change<JsonObject>) => Promise<Next | Pending>;

function tagStages({ definition, facts }: Attempt, goal: Goal): Stage[] {
  const { tags } = definition;
  if (!tags) return [];
  const wanted = wantedTags(goal.properties, facts.tagging, goal.owner);
  const former = [
    ...declaredTags(goal.previous, facts.tagging),
    ...(goal.previousTags ?? []).map(({ key, value }) => [key, value] as const),
  ];
  const wereInCreate = goal.creating && isMarked(definition);
  if ((wereInCreate && hasRoomForMark(wanted)) || wanted.size + former.length === 0) return [];
  const retag: Stage = async (change) => {
    const shown = wereInCreate ? withMark(wanted, goal.token) : await tags.read(change);
    // A read may not yet show what the update that is being undone has just written or removed.
    const written = former.filter(([key, value]) => wanted.get(key) !== value);
    const kept = [...shown].filter(([key]) => !wanted.has(key) || former.some(([each]) => each === key));
    const live = goal.rollingBack ? new Map([...kept, ...written]) : shown;
    const { add, remove } = tagEdits(
      live,
      wanted,
      former.map(([key]) => key),
    );
    if (remove.length > 0) await tags.remove(change, remove);
    if (add.size > 0) await tags.add(change, add, remove);
  };
  return [retag];
}

function withNote(
  change: Change<JsonObject>,
  setting: Setting<JsonObject>,
  notes: JsonObject = {},
): Change<JsonObject> {
  return { ...change, noted: own(notes, setting.properties.join()) };
}

async function takeNotes(
  settings: readonly Setting<JsonObject>[],
  change: Change<JsonObject>,
  earlier: JsonObject | undefined,
): Promise<JsonObject> {
  const notes: Record<string, Json> = { ...earlier };
  for (const setting of settings) {
    const note = await setting.note?.(withNote(change, setting, earlier));
    if (note !== undefined) notes[setting.properties.join()] = note;
  }
  return notes;
}

/** Puts a call on record before it is sent, and takes it off again if the service surely refused it. */
async function applyTracked(
  attempt: Attempt,
  goal: Goal,
  setting: Setting<JsonObject>,
  change: Change<JsonObject>,
): Promise<Next | Pending> {
  const { memory } = attempt;
  const tokens = (change.noted ?? []) as string[];
  const recorded = (noted: string[]): Pending => {
    memory.notes = { ...(memory.notes ?? goal.notes), [setting.properties.join()]: noted };
    return { ...attempt.record(), notes: memory.notes };
  };
  if (!tokens.includes(goal.token)) {
    attempt.unsent.add(goal.token);
    return recorded([...tokens, goal.token]);
  }
  const isFirstCall = attempt.unsent.delete(goal.token);
  try {
    return await setting.apply(change);
  } catch (error) {
    if (!isFirstCall || !isCloudError(error) || isInDoubt(error)) throw error;
    const outcome = attempt.afterError(error);
    if (outcome.status === 'pending') {
      attempt.unsent.add(goal.token);
      return outcome;
    }
    memory.refusal = outcome;
    return recorded(tokens.filter((token) => token !== goal.token));
  }
}

/** Applies each setting that differs, then the tags, and is done when the resource has settled. */
export async function converge(attempt: Attempt, goal: Goal): Promise<Progress<Made>> {
  const { definition, memory } = attempt;
  const { id, properties, previous, creating, rollingBack } = goal;
  if (memory.refusal) return memory.refusal;
  const changed = (...names: string[]): boolean =>
    names.some((name) => !sameValue(own(properties, name), own(previous, name)));
  const settings = definition.settings.filter(
    (setting) => !(creating && setting.inCreate) && changed(...setting.properties),
  );
  const stageOf = (setting: Setting<JsonObject>): Stage => {
    return (change) => {
      const noted = withNote(change, setting, memory.notes ?? goal.notes);
      const isTracked = setting.tracked && !creating && !rollingBack;
      return isTracked ? applyTracked(attempt, goal, setting, noted) : setting.apply(noted);
    };
  };
  const stages = [...settings.map(stageOf), ...tagStages(attempt, goal)];
  const takesNotes = !creating && !rollingBack && settings.some((setting) => 'note' in setting);
  const hasNotes = rollingBack && goal.notes !== undefined;
  const target = { ...attempt.scope, id, declared: properties };
  let found;
  for (;;) {
    const stage = stages[memory.stage];
    if (!found || !stage || definition.settles) found = await sight(definition, target);
    if (creating && found?.ended !== undefined) throw new CallError('NotStabilized', found.ended);
    if (!found || found.ended !== undefined) throw notFound(attempt.facts.type, id);
    attempt.found = found;
    // An update, and above all a rollback, may be what mends it.
    if (found.broken && (creating || memory.stage > 0)) throw new CallError('NotStabilized', found.broken);
    if (found.busy) return attempt.pause(`it is ${found.busy}`);
    if (!stage) return { status: 'done', result: identityOf(id, found) };
    const change = { ...goal, ...target, found, changed, hasNotes };
    if (takesNotes && !memory.notes) {
      memory.notes = await takeNotes(settings, change, goal.notes);
      return { ...attempt.record(), notes: memory.notes };
    }
    const next = await stage(change);
    if (typeof next === 'object') return next;
    if (next !== 'again') attempt.advance();
    if (next) return attempt.pause('a change is under way');
  }
}
