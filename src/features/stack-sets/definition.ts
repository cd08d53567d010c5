import type { Parameter as WireParameter, UpdateStackSetInput } from '@aws-sdk/client-cloudformation';
import type { ParameterValue, SetDefinition, SetOperation, StackSet } from '../../model/stack-set.ts';
import { listed } from '../../template/diagnostic.ts';
import { parseDocument } from '../../template/document.ts';
import { MASK } from '../../template/evaluation.ts';
import { modulesIn } from '../../template/modules/uses.ts';
import { bindParameters, type ParameterInput } from '../../template/parameters.ts';
import { readOutline, readTemplate } from '../../template/read-template.ts';
import type { Template } from '../../template/template.ts';
import { declaredTransforms } from '../../template/transforms/declared.ts';
import type { Backend } from '../backend.ts';
import { explainingTemplate, invalid } from '../requests/refusals.ts';
import { tagsOf } from '../requests/tags.ts';
import {
  checkAutoExpand,
  checkPermissions,
  evidentResources,
  type Declared,
} from '../templates/capabilities.ts';
import { checkResourceTypes } from '../templates/resource-types.ts';

export type DefinitionInput = Pick<UpdateStackSetInput, 'Parameters' | 'Tags' | 'Capabilities'>;

interface Outline {
  readonly template: Template;
  readonly resources: readonly Declared[];
  readonly hasTransforms: boolean;
}

/** Transforms and modules run in each target account, so a template with one is read no further than its parameters. */
function outlineOf(source: string): Outline {
  const document = parseDocument(source);
  const hasTransforms = declaredTransforms(document, source).length > 0;
  const read = hasTransforms || modulesIn(document).length > 0 ? readOutline : readTemplate;
  return {
    template: read(document),
    resources: hasTransforms ? [] : evidentResources(document),
    hasTransforms,
  };
}

function inputsOf(parameters: readonly WireParameter[]): ParameterInput[] {
  return parameters.map(({ ParameterKey: key = '', ParameterValue: value, UsePreviousValue }) => ({
    key,
    value,
    usePreviousValue: UsePreviousValue,
  }));
}

/** Checks all that does not depend on a place. Parameters and tags that a request leaves out carry over. */
export function defineSet(
  backend: Backend,
  permissionModel: StackSet['permissionModel'],
  source: string,
  input: DefinitionInput,
  previous?: SetDefinition,
): Promise<SetDefinition> {
  return explainingTemplate(source, () => {
    const { template, resources: evident, hasTransforms } = outlineOf(source);
    const capabilities = input.Capabilities ?? (previous?.template === source ? previous.capabilities : []);
    if (hasTransforms && permissionModel === 'SERVICE_MANAGED')
      throw invalid('A service-managed StackSet cannot have a template with a macro or a transform.');
    if (hasTransforms) checkAutoExpand({ Capabilities: capabilities });
    checkPermissions(evident, { Capabilities: capabilities });
    // A private type need be registered only in the target accounts.
    const resources = new Map([...template.resources].filter(([, { type }]) => type.startsWith('AWS::')));
    checkResourceTypes({ ...template, resources }, backend.catalog);
    const earlier = previous?.parameters ?? [];
    const given = input.Parameters
      ? inputsOf(input.Parameters)
      : earlier.filter(({ key }) => template.parameters.has(key));
    return {
      id: backend.entropy.uuid(),
      version: 1,
      template: source,
      parameters: bindParameters(template.parameters, given, earlier),
      tags: input.Tags ? tagsOf(input.Tags) : (previous?.tags ?? []),
      capabilities,
    };
  });
}

export async function checkedOverrides(
  definition: SetDefinition,
  given: readonly WireParameter[] | undefined,
): Promise<SetOperation['overrides']> {
  if (!given) return undefined;
  const inputs = inputsOf(given);
  const strays = inputs
    .map(({ key }) => key)
    .filter((key) => !definition.parameters.some((each) => each.key === key));
  if (strays.length > 0) throw invalid(`Parameters: ${listed(strays)} do not exist in the template`);
  await explainingTemplate(definition.template, () => {
    const { parameters } = outlineOf(definition.template).template;
    bindParameters(parameters, [...definition.parameters, ...inputs], definition.parameters);
  });
  return inputs.map(({ key, value, usePreviousValue }) => (usePreviousValue ? { key } : { key, value }));
}

/** An instance's overrides after an operation: one that its list leaves out is dropped. */
export function overridesAfter(
  present: readonly ParameterValue[],
  requested: SetOperation['overrides'],
): readonly ParameterValue[] {
  if (!requested) return present;
  return requested.flatMap(({ key, value }) =>
    value === undefined ? present.filter((each) => each.key === key) : [{ key, value }],
  );
}

/** An override of a parameter that the template no longer has is passed over. */
export function parametersWith(
  definition: SetDefinition,
  overrides: readonly ParameterValue[],
): WireParameter[] {
  return definition.parameters.map(({ key, value }) => ({
    ParameterKey: key,
    ParameterValue: overrides.find((override) => override.key === key)?.value ?? value,
  }));
}

/** A value whose parameter is gone is not shown, since nothing says any more whether it was secret. */
export function shownParameters(
  definition: SetDefinition,
  values: readonly ParameterValue[],
): WireParameter[] {
  return values.flatMap(({ key, value }) => {
    const declared = definition.parameters.find((each) => each.key === key);
    if (!declared) return [];
    return [{ ParameterKey: key, ParameterValue: declared.noEcho ? MASK : value, UsePreviousValue: false }];
  });
}
