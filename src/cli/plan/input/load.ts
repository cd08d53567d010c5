import type { PlanInputs, PrivateTypes, TemplateSource } from '../../../plan/offline/inputs.ts';
import { parseStackPolicy } from '../../../plan/stack-policy.ts';
import type { Client } from '../../client/connect.ts';
import { stackInAssembly } from './assembly.ts';
import { DISK, type Files, type Folders } from './files.ts';
import type { InputOptions } from './options.ts';
import { parsePairs, readParametersFile } from './parameters.ts';
import { fileSource } from './source.ts';

/** The path of a template or a `cdk.out` folder, or a template's text. */
export type TemplateInput = string | { readonly body: string };

interface Opened {
  readonly source: TemplateSource;
  readonly stackName?: string;
  readonly account?: string;
  readonly region?: string;
  readonly types?: PrivateTypes;
}

const DEFAULT_REGION = 'us-east-1';

export function open(input: TemplateInput, role: string, stackName?: string, files: Files = DISK): Opened {
  if (typeof input !== 'string') return { source: fileSource(files, role, undefined, input.body) };
  if (files.kindOf(input) !== 'folder') return { source: fileSource(files, input) };
  const stack = stackInAssembly(files, input, stackName);
  return { ...stack, source: stack.source() };
}

export function givenParameters(options: InputOptions): Map<string, string> {
  const fromFile = options.parametersFile === undefined ? [] : readParametersFile(options.parametersFile);
  return new Map([...fromFile, ...parsePairs(options.parameters ?? [], '--parameters')]);
}

export async function givenTypes(
  { types: folder }: InputOptions,
  files?: Folders,
): Promise<PrivateTypes | undefined> {
  return folder === undefined
    ? undefined
    : (await import('../../local-types.ts')).loadLocalTypes(folder, files);
}

function readPolicy(file: string | undefined): string | undefined {
  if (file === undefined) return undefined;
  const text = DISK.read(file);
  const policy = parseStackPolicy(text);
  if ('problem' in policy) throw new Error(`${file}: It is not a valid stack policy. ${policy.problem}`);
  return text;
}

export function placeOf(options: InputOptions, opened: Opened): Omit<PlanInputs, 'before' | 'after'> {
  const region =
    options.region ?? opened.region ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION);
  if (region && !/^[a-z]+(?:-[a-z]+)+-\d+$/.test(region))
    throw new Error(`"${region}" is not the name of a region. Write it like ${DEFAULT_REGION}.`);
  const account = options.account ?? opened.account;
  if (account !== undefined && !/^\d{12}$/.test(account))
    throw new Error(`"${account}" is not an account id, which has 12 digits.`);
  const stackName = opened.stackName ?? options.stackName;
  return { stackName, account, region: region || DEFAULT_REGION, isRegionAssumed: !region };
}

/** One template with no `before`, for the commands that compare nothing. */
export async function loadAlone(template: TemplateInput, options: InputOptions): Promise<PlanInputs> {
  const opened = open(template, 'template', options.stackName);
  const after = {
    source: opened.source,
    parameters: givenParameters(options),
    types: await givenTypes(options),
  };
  return { after, ...placeOf(options, opened) };
}

/**
 * One template against a deployed stack. With `mayBeNew`, a stack that does not exist leaves `before` out.
 * Parameters that are not given keep their deployed values, as with `aws cloudformation deploy`.
 */
export async function loadAgainstStack(
  client: Client,
  stackName: string,
  template: TemplateInput,
  options: InputOptions,
  mayBeNew = false,
): Promise<PlanInputs> {
  const { source } = open(template, 'after', options.stackName ?? stackName);
  const given = givenParameters(options);
  const stackPolicy = readPolicy(options.stackPolicy);
  const local = await givenTypes(options);
  const { readDeployed, readRegistry } = await import('./deployed.ts');
  const [deployed, types] = await Promise.all([
    readDeployed(client, stackName, mayBeNew),
    readRegistry(client, local),
  ]);
  return {
    ...deployed,
    before: deployed.before && { ...deployed.before, types },
    after: { source, parameters: given, types },
    stackPolicy: stackPolicy ?? deployed.stackPolicy,
  };
}

/** With the folder of types as it was in that commit, if it was there. */
async function openCommitted(
  path: TemplateInput,
  against: string,
  options: InputOptions,
  stackName?: string,
): Promise<Opened> {
  const ref = /^git:(.+)$/.exec(against)?.[1];
  if (ref === undefined || typeof path !== 'string')
    throw new Error(`--against takes git:REF, such as git:origin/main, and not "${against}".`);
  const { filesAt } = await import('./git.ts');
  const files = filesAt(ref, path);
  const hasTypes = options.types !== undefined && files.kindOf(options.types) !== undefined;
  return {
    ...open(path, 'before', stackName, files),
    types: hasTypes ? await givenTypes(options, files) : undefined,
  };
}

function checkCount(templates: readonly TemplateInput[], options: InputOptions): TemplateInput {
  const { against, stack, beforeParameters } = options;
  if (against !== undefined && stack !== undefined) throw new Error('Give --against or --stack, not both.');
  if (stack !== undefined && beforeParameters)
    throw new Error('--before-parameters does not go with --stack, which reads the deployed values.');
  const last = templates.at(-1);
  if (last !== undefined && templates.length === ((against ?? stack) === undefined ? 2 : 1)) return last;
  const order =
    (options.parameters ?? beforeParameters)
      ? ' Put them before the parameters, which take every word that follows.'
      : '';
  throw new Error(
    `Give two templates, BEFORE and AFTER, or one with --against git:REF or --stack NAME.${order}`,
  );
}

/** Reads the two sides of an update that the arguments and options of `addInputOptions` name. */
export async function loadInputs(
  templates: readonly TemplateInput[],
  options: InputOptions,
): Promise<PlanInputs> {
  const last = checkCount(templates, options);
  if (options.stack !== undefined) {
    const { connect } = await import('./deployed.ts');
    return loadAgainstStack(await connect(options), options.stack, last, options);
  }
  const after = open(last, 'after', options.stackName);
  const stackName = options.stackName ?? after.stackName;
  const before =
    options.against === undefined
      ? open(templates[0] ?? last, 'before', stackName)
      : await openCommitted(last, options.against, options, stackName);
  const parameters = givenParameters(options);
  const types = await givenTypes(options);
  const overrides = parsePairs(options.beforeParameters ?? [], '--before-parameters');
  return {
    before: {
      source: before.source,
      parameters: new Map([...parameters, ...overrides]),
      types: before.types ?? types,
    },
    after: { source: after.source, parameters, types },
    stackPolicy: readPolicy(options.stackPolicy),
    ...placeOf(options, after),
  };
}
