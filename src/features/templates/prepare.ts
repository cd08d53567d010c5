import type { Tag } from '../../model/provider.ts';
import type { Deployment, Revision, TemplateText, TypePins } from '../../model/revision.ts';
import { ApiError } from '../../model/service.ts';
import { put, type Write } from '../../model/store.ts';
import { lookUpOutside } from '../../runtime/look-up.ts';
import { deploymentOf } from '../../runtime/revisions.ts';
import { TemplateError } from '../../template/diagnostic.ts';
import { own, type JsonObject } from '../../template/json.ts';
import { withoutSecrets } from '../../template/masking.ts';
import type { OutsideValues } from '../../template/outside.ts';
import {
  bindParameters,
  parameterValues,
  type Parameter,
  type ParameterInput,
} from '../../template/parameters.ts';
import type { StackContext } from '../../template/pseudo-parameters.ts';
import { readOutline } from '../../template/read-template.ts';
import { checkRules, rulesNeedInventory } from '../../template/rules.ts';
import { EMPTY_TEMPLATE, type Template } from '../../template/template.ts';
import { declaredTransforms } from '../../template/transforms/declared.ts';
import type { Backend } from '../backend.ts';
import { explainingTemplate, invalid } from '../requests/refusals.ts';
import { checkSecureReferences } from '../secrets/check.ts';
import { checkAutoExpand, checkPermissions, type Permissions } from './capabilities.ts';
import { readInventory } from './inventory.ts';
import { checkModulesKnown, withPrivateTypes } from './private-types.ts';
import { checkResourceTypes } from './resource-types.ts';
import { withStoredValues } from './stored-parameters.ts';

export interface RevisionRequest {
  readonly stack: StackContext;
  readonly source: Omit<TemplateText, 'id' | 'version'>;
  readonly parameters: readonly ParameterInput[];
  readonly previousParameters: readonly Parameter[];
  readonly tags: readonly Tag[];
  readonly permissions: Permissions;
  /** A change set shows what a transform made before it is deployed, so only a direct call must acknowledge one. */
  readonly route: 'direct' | 'change-set';
  /** The revision that a change set showed. What it read from outside the stack is not read again. */
  readonly reviewed?: Revision;
}

/** A revision that has passed every check, and is not stored yet. */
export interface Prepared extends Deployment {
  readonly text: TemplateText;
}

/**
 * Reads the outside values that the template names. An export is left for the operation, which must
 * lock it, and a missing one fails only then.
 */
async function withOutsideValues(
  backend: Backend,
  draft: Deployment,
  read: OutsideValues = {},
): Promise<Deployment> {
  const { revision, blueprint } = draft;
  const outside: Record<string, string> = { ...read };
  const unread = blueprint.outside.filter(
    ({ kind, key }) => kind !== 'export' && own(read, key) === undefined,
  );
  for (const request of unread) {
    const found = await lookUpOutside(backend, revision.stack.place, request);
    if ('value' in found) outside[found.key] = found.value;
    else if (request.kind === 'parameter') throw invalid(found.problem);
  }
  return Object.keys(outside).length === 0
    ? draft
    : deploymentOf(blueprint.scope.template, { ...revision, outside });
}

/** Takes a template with no transform left in it through every check that needs no resource. */
async function prepareChecked(
  backend: Backend,
  request: RevisionRequest,
  template: Template,
  parameters: readonly Parameter[],
  types: TypePins | undefined,
): Promise<Deployment> {
  const { stack, reviewed } = request;
  const plain = newRevision(backend, request, template.description, parameters);
  const revision = types ? { ...plain, types } : plain;
  const deployment = await withOutsideValues(backend, deploymentOf(template, revision), reviewed?.outside);
  checkSecureReferences(deployment.blueprint);
  const inventory = rulesNeedInventory(template)
    ? await readInventory(backend.cloud, stack.place)
    : new Map();
  checkRules(deployment.blueprint.scope, inventory);
  return deployment;
}

function newRevision(
  { entropy }: Backend,
  { stack, tags }: RevisionRequest,
  description: string | undefined,
  parameters: readonly Parameter[],
): Revision {
  return { id: entropy.uuid(), version: 1, stack, description, parameters, tags, outside: {} };
}

function asReviewed(given: readonly Parameter[], { reviewed }: RevisionRequest): Parameter[] {
  return given.map((parameter) => {
    const shown = reviewed?.parameters.find(
      ({ key, value }) => key === parameter.key && value === parameter.value,
    );
    return { ...parameter, resolvedValue: shown?.resolvedValue };
  });
}

/** A message about a template may quote the value of a parameter. */
function masking(error: unknown, parameters: readonly Parameter[]): unknown {
  if (error instanceof ApiError)
    return new ApiError(error.code, withoutSecrets(error.message, parameters), error.status, error.advice);
  if (!(error instanceof TemplateError)) return error;
  const { message, hint } = error.diagnostic;
  return new TemplateError({
    ...error.diagnostic,
    message: withoutSecrets(message, parameters),
    hint: hint && withoutSecrets(hint, parameters),
  });
}

function withText(deployment: Deployment, original: string, processed?: string): Prepared {
  const text = { id: deployment.revision.id, version: 1, original };
  return { ...deployment, text: processed === undefined ? text : { ...text, processed } };
}

/** Reads a template whose transforms have run. `expanded` is its new text, if it had modules. */
async function readTyped(
  backend: Backend,
  { stack, reviewed }: RevisionRequest,
  written: JsonObject,
): Promise<{ template: Template; pins?: TypePins; expanded?: string }> {
  const typed = await withPrivateTypes(backend, stack.place, written, reviewed?.types);
  const { document, pins, catalog } = typed;
  if (pins) checkModulesKnown(typed);
  const template = backend.revisions.template(document);
  checkResourceTypes(template, catalog);
  return { template, pins, expanded: document === written ? undefined : JSON.stringify(document) };
}

async function preparePlain(
  backend: Backend,
  request: RevisionRequest,
  written: JsonObject,
): Promise<Prepared> {
  const { stack, source } = request;
  const { template, pins, expanded = source.processed } = await readTyped(backend, request, written);
  const given = bindParameters(template.parameters, request.parameters, request.previousParameters);
  checkPermissions([...template.resources.values()], request.permissions);
  const parameters = await withStoredValues(
    backend.cloud,
    stack.place,
    template.parameters,
    asReviewed(given, request),
  );
  try {
    const deployment = await prepareChecked(backend, request, template, parameters, pins);
    return withText(deployment, source.original, expanded);
  } catch (error) {
    throw masking(error, parameters);
  }
}

/** A transform may drop a parameter, or add one that has a default. */
async function parametersAfterTransforms(
  { cloud }: Backend,
  { stack }: RevisionRequest,
  template: Template,
  before: readonly Parameter[],
): Promise<Parameter[]> {
  const kept = before.filter(({ key }) => template.parameters.has(key));
  const added = new Map(template.parameters);
  for (const { key } of kept) added.delete(key);
  return [...kept, ...(await withStoredValues(cloud, stack.place, added, bindParameters(added, [], [])))];
}

/** AWS accepts the call once the parameters fit. What goes wrong later fails the change set or the stack. */
async function prepareTransformed(
  backend: Backend,
  request: RevisionRequest,
  document: JsonObject,
): Promise<Prepared> {
  const { stack, source, permissions } = request;
  const { parameters: definitions, description } = readOutline(document);
  const given = bindParameters(definitions, request.parameters, request.previousParameters);
  checkPermissions([], permissions);
  if (request.route === 'direct') checkAutoExpand(permissions);
  const parameters = await withStoredValues(
    backend.cloud,
    stack.place,
    definitions,
    asReviewed(given, request),
  );
  const { runTransforms } = await import('../transforms/run.ts');
  try {
    return await explainingTemplate(source.original, async () => {
      const values = parameterValues(definitions, parameters);
      const processed = await runTransforms(backend, document, stack, values);
      const { template, pins, expanded } = await readTyped(backend, request, processed.document);
      checkPermissions([...template.resources.values()], permissions);
      const final = await parametersAfterTransforms(backend, request, template, parameters);
      const deployment = await prepareChecked(backend, request, template, final, pins);
      return withText(deployment, source.original, expanded ?? processed.text);
    });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const failure = withoutSecrets(error.message, parameters);
    const revision = { ...newRevision(backend, request, description, parameters), failure };
    return withText(deploymentOf(EMPTY_TEMPLATE, revision), source.original);
  }
}

/**
 * Turns a template and its parameters into a revision. As on AWS, a source that has been processed
 * before is used as it is: its transforms do not run again.
 */
export function prepareRevision(backend: Backend, request: RevisionRequest): Promise<Prepared> {
  const { original, processed: source = original } = request.source;
  return explainingTemplate(source, () => {
    const document = backend.revisions.document(source);
    const prepare = declaredTransforms(document, source).length > 0 ? prepareTransformed : preparePlain;
    return prepare(backend, request, document);
  });
}

/** The rows of a prepared revision. Its evaluated form is kept, so that the operation need not parse it again. */
export function revisionWrites({ revisions }: Backend, { revision, blueprint, text }: Prepared): Write[] {
  revisions.remember({ revision, blueprint }, text);
  return [put('revisions', revision), put('templates', text)];
}
