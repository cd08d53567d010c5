import type { Tagging } from '../facts.ts';
import { pathsOf, resolve, schemaAt, type ResourceSchema } from './schema.ts';

/** Only tags in a top-level map, or a top-level list of `Key` and `Value`, can take a stack's tags. */
export function taggingOf(schema: ResourceSchema, hinted = ''): Tagging | undefined {
  const { tagProperty = '', taggable, cloudFormationSystemTags } = schema.tagging ?? {};
  const declared = taggable === false ? [] : [...pathsOf([tagProperty]), 'Tags'];
  const candidates = [hinted, ...declared];
  const property = candidates.find((name) => schema.properties?.[name]);
  const tags = property && schemaAt(schema, [property]);
  if (!property || !tags) return undefined;
  const systemTags = cloudFormationSystemTags ?? taggable !== false;
  if (tags.items) {
    const isPair = resolve(schema, tags.items).properties?.['Key'] !== undefined;
    return isPair ? { property, form: 'list', systemTags } : undefined;
  }
  return tags.properties ? undefined : { property, form: 'map', systemTags };
}
