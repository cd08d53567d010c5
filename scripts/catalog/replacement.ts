import { guide } from './guide.ts';
import { pathsOf, type ResourceSchema } from '../../src/catalog/inference/schema.ts';
import { definitionsUnderMarks, replacementMarks, type SpecResource } from './service-spec.ts';

type Verdicts = Map<string, 'yes' | 'maybe' | 'no'>;

function leafOf(path: string): string | undefined {
  return path.split('/').at(-1);
}

function schemaVerdicts(schema: ResourceSchema): Verdicts {
  const verdicts: Verdicts = new Map();
  for (const path of pathsOf(schema.conditionalCreateOnlyProperties)) verdicts.set(path, 'maybe');
  for (const path of pathsOf(schema.createOnlyProperties)) verdicts.set(path, 'yes');
  return verdicts;
}

/** Where both sources know a property and differ about it, it may replace. */
function reconcile(schema: ResourceSchema, resource: SpecResource): Verdicts {
  const verdicts = schemaVerdicts(schema);
  const leaves = new Set([...verdicts.keys()].map(leafOf));
  for (const [name, { causesReplacement = 'no' }] of Object.entries(resource.properties)) {
    if (!schema.properties?.[name]) verdicts.set(name, causesReplacement);
    else if ((verdicts.get(name) ?? 'no') !== causesReplacement) verdicts.set(name, 'maybe');
  }
  // The spec marks a nested property on its definition, so its mark shows wherever that definition is used.
  // It tells us something only if no other path explains it.
  for (const { path } of replacementMarks(resource, definitionsUnderMarks(resource))) {
    const [top = '', ...rest] = path.split('/');
    if (rest.length > 0 && verdicts.get(top) !== 'yes' && !leaves.has(leafOf(path)))
      verdicts.set(path, 'maybe');
  }
  return verdicts;
}

function verdictsOf(schema: ResourceSchema | undefined, resource: SpecResource | undefined): Verdicts {
  if (schema) return resource ? reconcile(schema, resource) : schemaVerdicts(schema);
  const marks = resource ? replacementMarks(resource) : [];
  return new Map(marks.map(({ path, verdict }) => [path, verdict]));
}

export function replacementPaths(
  type: string,
  schema: ResourceSchema | undefined,
  resource: SpecResource | undefined,
): { replacing: string[]; mayReplace: string[] } {
  const verdicts = verdictsOf(schema, resource);
  for (const [path, verdict] of Object.entries(guide.replacement[type] ?? {})) verdicts.set(path, verdict);
  const paths = [...verdicts.keys()].toSorted();
  return {
    replacing: paths.filter((path) => verdicts.get(path) === 'yes'),
    mayReplace: paths.filter((path) => verdicts.get(path) === 'maybe'),
  };
}
