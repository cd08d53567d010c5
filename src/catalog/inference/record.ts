import type { TypeRecord } from '../record.ts';
import { inferName } from './names.ts';
import { outlineOf, type Hints } from './outline.ts';
import { inferRecipes } from './recipes.ts';
import { pathsOf, type ResourceSchema } from './schema.ts';
import { taggingOf } from './tagging.ts';

/** Keywords that the record restates, after weighing the other sources. Leaving them in would give two answers. */
const RESTATED = new Set([
  'additionalIdentifiers',
  'conditionalCreateOnlyProperties',
  'createOnlyProperties',
  'replacementStrategy',
  'taggable',
  'tagging',
]);

type Settled =
  | 'replacing'
  | 'mayReplace'
  | 'interrupting'
  | 'notUpdatable'
  | 'ref'
  | 'takesSnapshots'
  | 'holdsData'
  | 'scope';

/** The one way from a resource schema to a type's record, for AWS's types and for private ones. */
export function inferRecord(schema: ResourceSchema, known: Hints & Pick<TypeRecord, Settled>): TypeRecord {
  const {
    replacing = pathsOf(schema.createOnlyProperties),
    mayReplace = pathsOf(schema.conditionalCreateOnlyProperties),
  } = known;
  const outline = outlineOf(schema, known);
  return {
    type: schema.typeName,
    replacing,
    mayReplace,
    interrupting: known.interrupting,
    notUpdatable: known.notUpdatable,
    writeOnly: pathsOf(schema.writeOnlyProperties),
    readOnly: pathsOf(schema.readOnlyProperties),
    identifiedBy: outline.identifiedBy,
    ref: known.ref,
    attributes: [...outline.attributes.keys()].toSorted(),
    values: inferRecipes(outline),
    deletesFirst: schema.replacementStrategy === 'delete_then_create',
    takesSnapshots: known.takesSnapshots,
    holdsData: known.holdsData,
    scope: known.scope,
    name: inferName(outline, [...replacing, ...mayReplace]),
    tagging: taggingOf(schema, known.tagProperty),
    schema: Object.fromEntries(Object.entries(schema).filter(([keyword]) => !RESTATED.has(keyword))),
  };
}
