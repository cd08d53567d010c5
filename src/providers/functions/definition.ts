import { textIn } from '../../catalog/schema/text.ts';
import type { Cloud } from '../../model/cloud.ts';
import type { CodePackage } from '../../model/functions.ts';
import type { ResourceAddress } from '../../model/provider.ts';
import { isJsonList, isJsonObject, mapValues, type JsonObject } from '../../template/json.ts';
import { arnIn, type Place } from '../../template/place.ts';

/** What the runner needs of the cloud. */
export interface CodeSource extends Pick<Cloud, 'readObject'> {
  storedProperties(address: ResourceAddress): Promise<JsonObject | undefined>;
}

/** Why a function cannot be started, in words for its user. */
export class CannotRun extends Error {}

export type Language = 'node' | 'python';

export interface FunctionDefinition {
  readonly place: Place;
  readonly name: string;
  /** With the version or alias by which it was called. */
  readonly invokedArn: string;
  readonly version: string;
  readonly runtime: string;
  readonly language: Language;
  readonly handler: string;
  readonly timeoutSeconds: number;
  readonly memoryMb: number;
  readonly variables: Readonly<Record<string, string>>;
  readonly code: JsonObject;
  /** The zip file itself, for code that the cloud does not hold. */
  readonly archive?: Uint8Array;
  readonly layerArns: readonly string[];
}

const FUNCTION_NAME =
  /^(?:arn:[\w-]+:lambda:([\w-]+):)?(?:(\d{12}):)?(?:function:)?([\w.-]+)(?::([\w$-]+))?$/;
const LATEST = '$LATEST';
const LONGEST_TIMEOUT_SECONDS = 900;

function languageOf(name: string, runtime: string): Language {
  if (runtime.startsWith('nodejs')) return 'node';
  if (runtime.startsWith('python')) return 'python';
  const what = runtime === '' ? 'A container image' : `The runtime ${runtime}`;
  throw new CannotRun(
    `${what} is not supported: Formwork runs Node.js and Python, so it cannot run ${name}.`,
  );
}

/** The version that a qualifier stands for, if the cloud has it. */
async function versionFor(
  source: CodeSource,
  place: Place,
  arn: string,
  qualifier: string,
): Promise<string | undefined> {
  if (qualifier === LATEST) return LATEST;
  const isVersion = /^\d+$/.test(qualifier);
  const type = isVersion ? 'AWS::Lambda::Version' : 'AWS::Lambda::Alias';
  const found = await source.storedProperties({ place, type, identifier: `${arn}:${qualifier}` });
  return found && (isVersion ? qualifier : (textIn(found.FunctionVersion) ?? LATEST));
}

export function packagedFunction(place: Place, code: CodePackage): FunctionDefinition {
  const { name, runtime, entrypoint: handler, archive, timeoutSeconds } = code;
  return {
    place,
    name,
    invokedArn: arnIn(place, 'lambda', `function:${name}`),
    version: LATEST,
    runtime,
    language: languageOf(name, runtime),
    handler,
    timeoutSeconds,
    memoryMb: 256,
    variables: {},
    code: {},
    archive,
    layerArns: [],
  };
}

/** Finds a function by its name or ARN, either of which may end in a version or an alias. */
export async function findFunction(
  source: CodeSource,
  caller: Place,
  functionName: string,
): Promise<FunctionDefinition> {
  const [, region = caller.region, account = caller.account, name, qualifier] =
    FUNCTION_NAME.exec(functionName) ?? [];
  if (name === undefined) throw new CannotRun(`${functionName} is not the name or ARN of a Lambda function.`);
  const place = { account, region };
  const arn = arnIn(place, 'lambda', `function:${name}`);
  const invokedArn = qualifier === undefined ? arn : `${arn}:${qualifier}`;
  const properties = await source.storedProperties({
    place,
    type: 'AWS::Lambda::Function',
    identifier: name,
  });
  const version = await versionFor(source, place, arn, qualifier ?? LATEST);
  if (!properties || version === undefined) throw new CannotRun(`Function not found: ${invokedArn}`);

  const { Runtime, Handler, Timeout, MemorySize, Environment, Code, Layers } = properties;
  const runtime = textIn(Runtime) ?? '';
  const variables =
    isJsonObject(Environment) && isJsonObject(Environment.Variables) ? Environment.Variables : {};
  return {
    place,
    name,
    invokedArn,
    version,
    runtime,
    language: languageOf(name, runtime),
    handler: textIn(Handler) ?? '',
    timeoutSeconds: Math.min(Number(Timeout) || 3, LONGEST_TIMEOUT_SECONDS),
    memoryMb: Number(MemorySize) || 128,
    variables: mapValues(variables, (value) => textIn(value) ?? ''),
    code: isJsonObject(Code) ? Code : {},
    layerArns: isJsonList(Layers) ? Layers.flatMap((layer) => textIn(layer) ?? []) : [],
  };
}
