import type {
  Capability,
  GetTemplateSummaryInput,
  GetTemplateSummaryOutput,
  ResourceIdentifierSummary,
  ValidateTemplateInput,
  ValidateTemplateOutput,
} from '@aws-sdk/client-cloudformation';
import type { Catalog } from '../../catalog/facts.ts';
import type { TemplateText } from '../../model/revision.ts';
import type { Caller } from '../../model/service.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import { listed } from '../../template/diagnostic.ts';
import { parseDocument } from '../../template/document.ts';
import { modulesIn } from '../../template/modules/uses.ts';
import { readOutline, readTemplate } from '../../template/read-template.ts';
import type { Template } from '../../template/template.ts';
import { declaredTransforms } from '../../template/transforms/declared.ts';
import type { Backend } from '../backend.ts';
import { explainingTemplate, invalid } from '../requests/refusals.ts';
import { requireStack } from '../stacks/find.ts';
import { evidentResources, iamNeedOf, type IamNeed } from './capabilities.ts';
import { checkModulesKnown, withPrivateTypes } from './private-types.ts';
import { checkResourceTypes, unknownTypesIn } from './resource-types.ts';
import { readTemplateSource } from './source.ts';

type Source = Pick<TemplateText, 'original' | 'processed'>;

interface Outline {
  /** It has no resources if its transforms have yet to run, or if a module of it is not registered. */
  readonly template: Template;
  readonly unknownModules?: readonly string[];
  readonly transforms: readonly string[];
  readonly catalog: Catalog;
  readonly iamNeed: IamNeed | undefined;
}

/** Transforms are not run for a summary: they need the parameters' values, and a macro runs code. */
async function outline(
  backend: Backend,
  caller: Caller,
  { original, processed }: Source,
  mayLackModules = false,
): Promise<Outline> {
  const written = parseDocument(original);
  const transforms = declaredTransforms(written, original);
  if (transforms.length > 0 && processed === undefined) {
    const iamNeed = iamNeedOf(evidentResources(written));
    return { template: readOutline(written), transforms, iamNeed, catalog: backend.catalog };
  }
  const { document, catalog } = await withPrivateTypes(
    backend,
    caller,
    processed === undefined ? written : parseDocument(processed),
  );
  if (!mayLackModules) checkModulesKnown({ document, catalog });
  const unknownModules = modulesIn(document);
  return {
    template: unknownModules.length > 0 ? readOutline(document) : readTemplate(document),
    unknownModules,
    transforms,
    iamNeed: iamNeedOf(evidentResources(document)),
    catalog,
  };
}

function commonSummary({
  template,
  transforms,
  iamNeed,
}: Outline): Omit<ValidateTemplateOutput, 'Parameters'> {
  const capabilities: Capability[] = iamNeed ? [iamNeed.capability] : [];
  if (transforms.length > 0) capabilities.push('CAPABILITY_AUTO_EXPAND');
  const causes = listed([...(iamNeed?.types ?? []), ...transforms]);
  return {
    Description: template.description,
    ...(capabilities.length > 0 && {
      Capabilities: capabilities,
      CapabilitiesReason: `The following resource(s) require capabilities: ${causes}`,
    }),
    DeclaredTransforms: transforms.length > 0 ? [...transforms] : undefined,
  };
}

export async function validateTemplate(
  backend: Backend,
  input: ValidateTemplateInput,
  caller: Caller,
): Promise<ValidateTemplateOutput> {
  const source = await readTemplateSource(backend.cloud, caller, input);
  return explainingTemplate(source, async () => {
    const outlined = await outline(backend, caller, { original: source });
    const { template, catalog } = outlined;
    checkResourceTypes(template, catalog);
    return {
      ...commonSummary(outlined),
      Parameters: [...template.parameters.values()].map((parameter) => ({
        ParameterKey: parameter.name,
        DefaultValue: parameter.default,
        NoEcho: parameter.noEcho,
        Description: parameter.description,
      })),
    };
  });
}

function identifierSummaries(template: Template, catalog: Catalog): ResourceIdentifierSummary[] {
  const summaries = new Map<string, ResourceIdentifierSummary>();
  for (const { type, logicalId } of template.resources.values()) {
    const identifiedBy = catalog(type)?.identifiedBy ?? [];
    if (identifiedBy.length === 0) continue;
    const LogicalResourceIds = [...(summaries.get(type)?.LogicalResourceIds ?? []), logicalId];
    summaries.set(type, { ResourceType: type, LogicalResourceIds, ResourceIdentifiers: [...identifiedBy] });
  }
  return [...summaries.values()];
}

async function sourceToSummarise(
  backend: Backend,
  input: GetTemplateSummaryInput,
  caller: Caller,
): Promise<Source> {
  if (input.StackSetName !== undefined) {
    if ((input.StackName ?? input.TemplateBody ?? input.TemplateURL) !== undefined)
      throw invalid('Specify exactly one of StackName, StackSetName, TemplateBody and TemplateURL.');
    const { definitionOf, requireActiveSet } = await import('../stack-sets/find.ts');
    return {
      original: (await definitionOf(backend, await requireActiveSet(backend, input, caller))).template,
    };
  }
  if (input.StackName === undefined)
    return { original: await readTemplateSource(backend.cloud, caller, input) };
  if (input.TemplateBody !== undefined || input.TemplateURL !== undefined) {
    throw invalid('Specify exactly one of StackName, TemplateBody and TemplateURL.');
  }
  const { revisionId } = await requireStack(backend, caller, input.StackName);
  if (revisionId === undefined)
    throw invalid('GetTemplateSummary cannot be called on REVIEW_IN_PROGRESS stacks.');
  return backend.revisions.text(revisionId);
}

export async function getTemplateSummary(
  backend: Backend,
  input: GetTemplateSummaryInput,
  caller: Caller,
): Promise<GetTemplateSummaryOutput> {
  const source = await sourceToSummarise(backend, input, caller);
  return explainingTemplate(source.original, async () => {
    // A set's private types need be registered only in its target accounts.
    const isLenient =
      input.StackSetName !== undefined ||
      input.TemplateSummaryConfig?.TreatUnrecognizedResourceTypesAsWarnings;
    const outlined = await outline(backend, caller, source, isLenient);
    const { template, unknownModules = [] } = outlined;
    // A stack may have outlived the registration of one of its types.
    const held =
      input.StackName === undefined ? [] : [...template.resources.values()].map(({ type }) => type);
    const catalog = await catalogFor({ ...backend, catalog: outlined.catalog }, caller, held);
    if (!isLenient) checkResourceTypes(template, catalog);
    const unknown = [...unknownModules, ...unknownTypesIn(template, catalog)];
    return {
      ...commonSummary(outlined),
      Version: template.version ?? '2010-09-09',
      Metadata: template.metadata === undefined ? undefined : JSON.stringify(template.metadata),
      Parameters: [...template.parameters.values()].map((parameter) => ({
        ParameterKey: parameter.name,
        ParameterType: parameter.type,
        DefaultValue: parameter.default,
        NoEcho: parameter.noEcho,
        Description: parameter.description,
        ParameterConstraints: { AllowedValues: parameter.allowedValues && [...parameter.allowedValues] },
      })),
      ...(template.resources.size > 0 && {
        ResourceTypes: [...new Set([...template.resources.values()].map(({ type }) => type))],
        ResourceIdentifierSummaries: identifierSummaries(template, catalog),
      }),
      Warnings: unknown.length > 0 ? { UnrecognizedResourceTypes: unknown } : undefined,
    };
  });
}
