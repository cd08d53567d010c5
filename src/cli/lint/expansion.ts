import type { PlanInputs, PlanTools, PrivateTypes, TemplateSource } from '../../plan/offline/inputs.ts';
import { protectionOf, type DataStore } from '../../plan/offline/protection.ts';
import { TemplateError, type Diagnostic } from '../../template/diagnostic.ts';
import { isJsonList, isJsonObject, memberAt, type JsonObject, type Path } from '../../template/json.ts';
import { expandModules } from '../../template/modules/expand.ts';
import { modulesIn } from '../../template/modules/uses.ts';
import { nodeAt } from './positions.ts';

export interface Setting {
  readonly tools: PlanTools;
  readonly types?: PrivateTypes;
  readonly place: Omit<PlanInputs, 'before' | 'after'>;
  /** For all the files, so each may declare only some. */
  readonly parameters: ReadonlyMap<string, string>;
}

/** What Formwork's own reading of a template gives. */
export interface Expansion {
  /** Absent if no transform ran, and there is no module. */
  readonly processed?: JsonObject;
  /** The macros and includes that are out of reach. */
  readonly unexpanded: readonly string[];
  /** The modules and loops that could not be expanded. Unlike a macro, they only add to a template. */
  readonly unmade?: readonly string[];
  readonly dataStores: readonly DataStore[];
  /** The first mistake that would have a server refuse the template. */
  readonly mistake?: Diagnostic;
}

export function declaredAmong(given: Setting['parameters'], document: JsonObject): Map<string, string> {
  const declared = memberAt(document, 'Parameters');
  return new Map([...given].filter(([name]) => isJsonObject(declared) && Object.hasOwn(declared, name)));
}

/** The parameters with no value of their own that the loop at this path runs over. */
function loopParametersIn(document: JsonObject, path: Path = []): string[] {
  const end = path.findLastIndex((step) => String(step).startsWith('Fn::ForEach::'));
  const loop = end < 0 ? undefined : nodeAt(document, path.slice(0, end + 1));
  const collection = JSON.stringify(isJsonList(loop) ? (loop[1] ?? null) : null);
  const declared = memberAt(document, 'Parameters');
  return Object.entries(isJsonObject(declared) ? declared : {})
    .filter(([name]) => collection.includes(JSON.stringify({ Ref: name })))
    .filter(([, definition]) => memberAt(definition, 'Default') === undefined)
    .map(([name]) => name);
}

export async function expansionOf(
  source: TemplateSource,
  document: JsonObject,
  { tools, place, parameters, types }: Setting,
): Promise<Expansion> {
  let processed: JsonObject | undefined;
  let unexpanded: ReadonlySet<string> = new Set();
  const transform: PlanTools['transform'] = async (request) => {
    ({ unexpanded } = request);
    return (processed = await tools.transform(request));
  };
  // A nested stack's template is a file of its own, and is checked when it is named.
  const alone: TemplateSource = { ...source, child: async () => undefined };
  const after = { source: alone, parameters: declaredAmong(parameters, document), types };
  try {
    const { dataStores } = await protectionOf({ ...place, after }, { ...tools, transform });
    if (modulesIn(processed ?? document).length === 0)
      return { processed, unexpanded: [...unexpanded], dataStores };
    processed = expandModules(processed ?? document, (type) => types?.modules.get(type));
    const unmade = modulesIn(processed).map((type) => `the module ${type}, which needs --types,`);
    return { processed, unexpanded: [...unexpanded], unmade, dataStores };
  } catch (error) {
    const { cause, message } = error as Error;
    const mistake = cause instanceof TemplateError ? cause.diagnostic : { code: 'unreadable', message };
    const unset = loopParametersIn(document, mistake.path).filter((name) => !parameters.has(name));
    if (unset.length === 0) return { processed, unexpanded: [...unexpanded], dataStores: [], mistake };
    return {
      unexpanded: [...unexpanded],
      unmade: [`the loop over ${unset.join(' and ')}, which needs --parameters,`],
      dataStores: [],
    };
  }
}
