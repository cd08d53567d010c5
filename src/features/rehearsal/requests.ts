import type { CreateStackInput } from '@aws-sdk/client-cloudformation';
import { ApiError, type Caller } from '../../model/service.ts';
import type { Side } from '../../plan/offline/inputs.ts';
import { didYouMean } from '../../template/diagnostic.ts';
import { isJsonObject, mapValues, type JsonObject } from '../../template/json.ts';
import { isListType, isStoredType } from '../../template/parameter-types.ts';
import { readOutline } from '../../template/read-template.ts';
import type { ParameterDefinition, Template } from '../../template/template.ts';
import { documentOf } from './local-templates.ts';
import { installModules } from './modules.ts';
import type { Irreversible } from './report.ts';
import type { Stage } from './stage.ts';
import type { StandIns } from './stand-ins.ts';

export interface Script {
  readonly before: Side;
  readonly after: Side;
  readonly caller: Caller;
  readonly stackName: string;
  readonly stackPolicy?: string;
  /** Real values for imports and stored parameters, by name. */
  readonly outside: ReadonlyMap<string, string>;
  /** Those that have another value by the time of the update. */
  readonly outsideAtUpdate?: ReadonlyMap<string, string>;
  readonly everyStep: boolean;
}

type Input = Pick<CreateStackInput, 'TemplateURL' | 'Parameters' | 'Capabilities'>;
type Role = 'before' | 'after';

interface Read {
  readonly document: JsonObject;
  readonly definitions: Template['parameters'];
}

function read({ source }: Side): Read {
  const document = documentOf(source);
  return { document, definitions: readOutline(document).parameters };
}

/** Constraints and rules are not held against made-up values, nor against an account that is not there. */
function lenient(document: JsonObject, madeUp: readonly ParameterDefinition[]): JsonObject | undefined {
  const { Rules: rules, Parameters: declared, ...rest } = document;
  if (madeUp.length === 0 && !/"Fn::(?:RefAll|ValueOf)/.test(JSON.stringify(rules ?? null))) return undefined;
  const Parameters = mapValues(isJsonObject(declared) ? declared : {}, (definition, key) => {
    const { type, noEcho = false } = madeUp.find(({ name }) => name === key) ?? {};
    return type === undefined ? definition : { Type: type, NoEcho: noEcho };
  });
  return { ...rest, Parameters };
}

/** Turns each side of a rehearsal into a request to the engine, and the engine's refusal into an error that names the file. */
export class Requests {
  /** The made-up parameters on which a condition turns. */
  readonly doubts: Irreversible[] = [];
  private readonly sides: Record<Role, Read>;
  private readonly madeUp = new Map<string, string>();

  constructor(
    private readonly stage: Stage,
    private readonly standIns: StandIns,
    private readonly script: Script,
  ) {
    this.sides = { before: read(script.before), after: read(script.after) };
    const declared = [...this.sides.before.definitions.keys(), ...this.sides.after.definitions.keys()];
    const stray = [...script.before.parameters.keys(), ...script.after.parameters.keys()].find(
      (name) => !declared.includes(name),
    );
    if (stray !== undefined)
      throw new Error(
        `Neither template has a parameter ${stray}. ${didYouMean(stray, declared) ?? ''}`.trim(),
      );
  }

  async send<T>(role: Role, call: (input: Input) => Promise<T>): Promise<T> {
    const { source, types } = this.script[role];
    await installModules(this.stage.store, this.script.caller, types?.modules ?? []);
    const { document, definitions } = this.sides[role];
    const values = this.givenFor(role);
    const missing = [...definitions.values()].filter(
      ({ name, default: fallback }) => (values.get(name) ?? fallback) === undefined,
    );
    for (const definition of missing) values.set(definition.name, this.makeUp(definition, document));
    for (const { name, type, default: fallback = '' } of definitions.values()) {
      if (isStoredType(type) && isListType(type)) this.standIns.expectList(values.get(name) ?? fallback);
    }
    const input: Input = {
      TemplateURL: await this.stage.templates.begin(source, lenient(document, missing)),
      Parameters: [...values].map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue })),
      Capabilities: ['CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'],
    };
    const answer = await call(input).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      throw refusalOf(source.name, [error.message, error.advice].filter(Boolean).join(' '), error);
    });
    const failure = this.stage.store.all('revisions').at(-1)?.failure;
    if (failure !== undefined) throw refusalOf(source.name, failure);
    return answer;
  }

  private givenFor(role: Role): Map<string, string> {
    const { before, [role]: side } = this.script;
    // Against a deployed stack, what is not given keeps its value.
    const carriedOver = before.source.deployed ? before.parameters : [];
    return new Map(
      [...carriedOver, ...side.parameters].filter(([name]) => this.sides[role].definitions.has(name)),
    );
  }

  /** Both sides get the same value, so that it is never what changes. */
  private makeUp(definition: ParameterDefinition, { Conditions = {} }: JsonObject): string {
    const { name } = definition;
    const value = this.madeUp.get(name) ?? this.standIns.parameter(definition);
    this.madeUp.set(name, value);
    if (JSON.stringify(Conditions).includes(JSON.stringify({ Ref: name }))) {
      const message =
        'A condition reads it, and only a made-up value was rehearsed. Give it with --parameters.';
      this.doubts.push({ logicalId: name, type: 'Parameter', kind: 'unknown', certain: false, message });
    }
    return value;
  }
}

/** A template that had to be edited reaches the engine as one line, so a position on that line would mislead. */
function refusalOf(file: string, message: string, cause?: ApiError): Error {
  return new Error(`${file}: ${message.replace(/ ?\(line 1, column \d+\)/, '')}`, { cause });
}
