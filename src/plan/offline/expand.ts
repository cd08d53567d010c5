import { drawBlueprint, type Blueprint } from '../../template/blueprint.ts';
import { refuse, TemplateError } from '../../template/diagnostic.ts';
import { parseDocument } from '../../template/document.ts';
import { scopeOf } from '../../template/evaluation.ts';
import type { JsonObject } from '../../template/json.ts';
import { modulesIn } from '../../template/modules/uses.ts';
import type { StackContext } from '../../template/pseudo-parameters.ts';
import { readOutline, readTemplate } from '../../template/read-template.ts';
import { checkRules } from '../../template/rules.ts';
import type { Scope } from '../../template/scope.ts';
import type { Template } from '../../template/template.ts';
import { declaredTransforms } from '../../template/transforms/declared.ts';
import { sameValue, type Value } from '../../template/value.ts';
import { bind, refuseStrays, type Arguments } from './parameters.ts';
import type { Planning } from './state.ts';

export interface Expanded {
  readonly document: JsonObject;
  readonly blueprint: Blueprint;
  readonly unexpanded: readonly string[];
  readonly missingModules?: readonly string[];
}

/** The pseudo parameters that may be unknown offline. They are evaluated as parameters are. */
export type PseudoValues = ReadonlyMap<string, Value>;

function contextOf({ inputs }: Planning): StackContext {
  const place = { account: inputs.account ?? '', region: inputs.region };
  return { place, stackName: '', stackId: '', notificationArns: [] };
}

/** Whether an expression means the same in both, but for the resources that it reads. */
function isSameScope(one: Scope, other: Scope): boolean {
  const [first, second] = [one, other].map(({ parameters, conditions, template }) => [
    [...parameters],
    [...conditions],
    template.mappings,
  ]);
  return sameValue(first, second);
}

function blueprintOf(
  planning: Planning,
  template: Template,
  values: ReadonlyMap<string, Value>,
  call: Arguments,
): Blueprint {
  const scope = scopeOf(template, contextOf(planning), values);
  if (call.isProposed) checkRules(scope, new Map());
  const { previous } = call;
  const readsTheSame =
    planning.editedParameters.size === 0 && sameValue(call.source.outside, previous?.source.outside);
  if (!previous || !readsTheSame || !isSameScope(scope, previous.scope)) return drawBlueprint(scope, {});
  return drawBlueprint(scope, {}, (definition) => {
    const sketch = previous.resources.get(definition.logicalId)?.sketch;
    return sketch && JSON.stringify(sketch.definition) === JSON.stringify(definition) ? sketch : undefined;
  });
}

function parse({ source }: Arguments): JsonObject {
  if (source.text.trim() === '')
    refuse('not-a-template', 'It is empty.', undefined, 'A template needs at least one resource.');
  return parseDocument(source.text, 'expand');
}

async function withModulesExpanded(
  planning: Planning,
  call: Arguments,
  document: JsonObject,
): Promise<JsonObject> {
  const { types, previous } = call;
  const used = modulesIn(document);
  if (!types || used.length === 0) return document;
  const wasUsed = previous?.types === types ? modulesIn(previous.document) : [];
  for (const type of used.filter((each) => wasUsed.includes(each) && types.modules.has(each))) {
    planning.assumptions.add(
      `The module ${type} is taken to be the same on both sides. To see what a new version does, plan with --against or --stack.`,
    );
  }
  const { expandModules } = await import('../../template/modules/expand.ts');
  return expandModules(document, (type) => types.modules.get(type));
}

/** Reads a template, gives its parameters their values and runs the transforms that can be run offline. */
export async function expand(planning: Planning, call: Arguments, pseudo: PseudoValues): Promise<Expanded> {
  const document = parse(call);
  const isTransformed = declaredTransforms(document, call.source.text).length > 0;
  const isPlain = !isTransformed && modulesIn(document).length === 0;
  const outline = isPlain ? readTemplate(document) : readOutline(document);
  if (call.isNested) refuseStrays(call.given.keys(), new Set(outline.parameters.keys()));
  const values = new Map([...pseudo, ...(await bind(planning, outline.parameters, call))]);
  if (isPlain) return { document, blueprint: blueprintOf(planning, outline, values, call), unexpanded: [] };

  const unexpanded = new Set<string>();
  let missingModules: string[] = [];
  const expanded = (blueprint: Blueprint): Expanded => ({
    document,
    blueprint,
    unexpanded: [...unexpanded],
    missingModules,
  });
  try {
    const request = {
      source: call.source,
      document,
      stack: contextOf(planning),
      parameters: values,
      unexpanded,
      assumptions: planning.assumptions,
    };
    const transformed = isTransformed ? await planning.tools.transform(request) : document;
    const processed = await withModulesExpanded(planning, call, transformed);
    missingModules = modulesIn(processed);
    for (const type of missingModules) unexpanded.add(`the module ${type}`);
    const template = readTemplate(processed);
    const added = new Map([...template.parameters].filter(([name]) => !values.has(name)));
    const all = new Map([...values, ...(await bind(planning, added, call))]);
    return expanded(blueprintOf(planning, template, all, call));
  } catch (error) {
    // What a macro is given need not be a valid template yet.
    if (unexpanded.size === 0 || !(error instanceof TemplateError) || error.diagnostic.code === 'too-large')
      throw error;
    return expanded(blueprintOf(planning, outline, values, call));
  }
}
