import { translateServerless } from './serverless.ts';
import type { ServerlessTranslator } from '../../model/serverless.ts';
import type { TransformRequest } from '../../plan/offline/inputs.ts';
import { isJsonObject, mapValues, type Json, type JsonObject } from '../../template/json.ts';
import { processTemplate } from '../../template/transforms/process.ts';
import { isKnown } from '../../template/value.ts';

const PACKAGED_PROPERTIES = ['CodeUri', 'ContentUri', 'DefinitionUri', 'SchemaUri'];

/** SAM's translator wants code in S3, where `package` would have put it. */
function asIfPackaged(assumptions: Set<string>, document: JsonObject): JsonObject {
  const packaged = (properties: Json): Json => {
    if (!isJsonObject(properties)) return properties;
    return mapValues(properties, (value, name) => {
      if (!PACKAGED_PROPERTIES.includes(name) || typeof value !== 'string' || value.includes('://'))
        return value;
      assumptions.add(
        'Local code is taken to be unchanged. Plan the packaged templates to see what new code does.',
      );
      return `s3://local/${encodeURIComponent(value)}`;
    });
  };
  const packagedResource = (resource: Json): Json => {
    if (!isJsonObject(resource) || typeof resource.Type !== 'string') return resource;
    if (!resource.Type.startsWith('AWS::Serverless::') || resource.Properties === undefined) return resource;
    return { ...resource, Properties: packaged(resource.Properties) };
  };
  return mapValues(document, (section, name) => {
    if (!isJsonObject(section)) return section;
    if (name === 'Globals') return mapValues(section, packaged);
    return name === 'Resources' ? mapValues(section, packagedResource) : section;
  });
}

/** Runs the built-in transforms. A macro, or an include that is out of reach, is skipped and named in `unexpanded`. */
export async function transformOffline(
  { source, document, stack, parameters, unexpanded, assumptions }: TransformRequest,
  translator: () => Promise<ServerlessTranslator>,
): Promise<JsonObject> {
  const processed = await processTemplate(document, stack, parameters, {
    async snippet(location) {
      const text = await source.snippet(location);
      if (text === undefined) unexpanded.add(`the include ${location}`);
      return text ?? '{}';
    },
    async serverless(template, scope) {
      const known = [...scope.parameters].filter(
        ([name, value]) => isKnown(value) && !name.startsWith('AWS::'),
      );
      return translateServerless(await translator(), asIfPackaged(assumptions, template), {
        ...scope,
        parameters: new Map(known),
      });
    },
    async macro(name, fragment) {
      unexpanded.add(`the macro ${name}`);
      return fragment;
    },
  });
  return processed.document;
}
