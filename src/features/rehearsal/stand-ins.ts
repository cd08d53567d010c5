import type { LookUp } from '../../engine/questions.ts';
import type { Cloud, SecretReference, StoredParameter } from '../../model/cloud.ts';
import { drawText, LOWER_CASE, randomFrom } from '../../providers/simulated/random.ts';
import { isJsonList, isJsonObject, isScalar, type Json } from '../../template/json.ts';
import type { OutsideRequest } from '../../template/outside.ts';
import { isListType, isNumberType, isStoredType } from '../../template/parameter-types.ts';
import { arnIn, availabilityZonesOf, type Place } from '../../template/place.ts';
import type { ParameterDefinition } from '../../template/template.ts';
import type { StandIn } from './report.ts';

export const STAND_IN_WORD = 'stand-in';
const ITEMS_IN_A_LIST = 6;

/** Says that a value whose name holds all of `pieces` is split at `delimiter`. */
interface ListUse {
  readonly pieces: readonly string[];
  readonly delimiter: string;
}

function literalPiecesOf(node: Json): string[] {
  if (isScalar(node)) return String(node).split(/\$\{[^}]*\}/);
  if (!isJsonObject(node)) return [];
  const [sub] = [node['Fn::Sub']].flat() as (Json | undefined)[];
  if (sub !== undefined) return literalPiecesOf(sub);
  const parts = isJsonList(node['Fn::Join']) ? node['Fn::Join'][1] : undefined;
  return isJsonList(parts) ? parts.flatMap(literalPiecesOf) : [];
}

function splitImportsIn(node: Json): ListUse[] {
  if (node === null || isScalar(node)) return [];
  const below = Object.values(node).flatMap(splitImportsIn);
  const [delimiter, source] = isJsonObject(node) && isJsonList(node['Fn::Split']) ? node['Fn::Split'] : [];
  const name = isJsonObject(source) ? source['Fn::ImportValue'] : undefined;
  if (typeof delimiter !== 'string' || name === undefined) return below;
  return [...below, { pieces: literalPiecesOf(name), delimiter }];
}

/** Different names get different values, since the real ones may differ too. Only a name hints at the form. */
function madeUpValue(place: Place, name: string, index: number): string {
  const random = randomFrom(`${name} ${index}`);
  if (/cidr/i.test(name)) return `10.${Math.floor(random() * 256)}.0.0/16`;
  if (/(?:Port|Count|Size|[^a-zA-Z](?:port|count|size))$/.test(name))
    return String(1024 + Math.floor(random() * 8192));
  if (/availability-?zones?$/i.test(name)) return availabilityZonesOf(place.region).at(index % 3) ?? '';
  const word = `${STAND_IN_WORD}-${drawText(random, LOWER_CASE, 8)}`;
  return /arns?(?![a-z]{3})/i.test(name) ? arnIn(place, 'formwork', `${STAND_IN_WORD}/${word}`) : word;
}

function madeUpList(place: Place, name: string, length: number, delimiter?: string): string {
  return Array.from({ length }, (_, index) => madeUpValue(place, name, index)).join(delimiter);
}

/** Makes up what lives outside the stack, and keeps a list of it. */
export class StandIns {
  private readonly used = new Map<string, StandIn>();
  private readonly listUses: ListUse[] = [];

  constructor(
    private readonly place: Place,
    /** The real values that the user has given, by name. */
    private known: ReadonlyMap<string, string>,
  ) {}

  get all(): StandIn[] {
    return [...this.used.keys()].toSorted().flatMap((key) => this.used.get(key) ?? []);
  }

  /** Real values that take the place of those known so far. */
  learn(values: Iterable<readonly [string, string]>): void {
    this.known = new Map([...this.known, ...values]);
  }

  note(kind: StandIn['kind'], name: string): void {
    this.used.set(`${kind} ${name}`, { kind, name });
  }

  /** Learns which imports a template takes for lists, so that it can select from their stand-ins. */
  study(document: Json): void {
    this.listUses.push(...splitImportsIn(document));
  }

  expectList(name: string): void {
    this.listUses.push({ pieces: [name], delimiter: ',' });
  }

  valueFor(kind: StandIn['kind'], name: string): string {
    const known = this.known.get(name);
    if (known !== undefined) return known;
    this.note(kind, name);
    const use = this.listUses.find(({ pieces }) => pieces.every((piece) => name.includes(piece)));
    return madeUpList(this.place, name, use ? ITEMS_IN_A_LIST : 1, use?.delimiter);
  }

  /** A parameter that has no default and was given no value. */
  parameter({ name, type, allowedValues, minValue, maxValue }: ParameterDefinition): string {
    this.note('parameter', name);
    if (allowedValues?.[0] !== undefined) return allowedValues[0];
    if (isNumberType(type)) return String(minValue ?? Math.min(1, maxValue ?? 1));
    return madeUpList(this.place, name, isListType(type) && !isStoredType(type) ? ITEMS_IN_A_LIST : 1, ',');
  }

  /** An output of a nested stack whose template is not on this machine. */
  outputOf(path: string, output: string): string {
    const name = `${path}.${output}`;
    const length = /(?:s|List)$/.test(output) ? ITEMS_IN_A_LIST : 1;
    return this.known.get(name) ?? madeUpList(this.place, name, length, ',');
  }

  /** An export or another stack's output that was not found. */
  orMadeUp(request: OutsideRequest, found: LookUp): LookUp {
    if ('value' in found || request.kind === 'parameter') return found;
    const name = request.kind === 'export' ? request.name : `${request.stackName}.${request.outputName}`;
    return { key: request.key, value: this.valueFor('import', name) };
  }

  /** A cloud that has every parameter and every secret. The missing parameters are of the given type. */
  complete(cloud: Cloud, type: StoredParameter['type']): Cloud {
    const kind = type === 'SecureString' ? 'secret' : 'stored-parameter';
    return {
      ...cloud,
      readParameter: async (place, name, version) => {
        const stored = await cloud.readParameter(place, name, version);
        const selector = version === undefined ? name : `${name}:${version}`;
        return stored ?? { type, value: this.valueFor(kind, selector), version: version ?? 1 };
      },
      readSecret: async (place, reference) =>
        (await cloud.readSecret(place, reference)) ?? this.secret(reference),
    };
  }

  private secret(reference: SecretReference & { readonly jsonKey?: string }): string {
    const { secretId, jsonKey } = reference;
    this.note('secret', secretId);
    const value = madeUpValue(this.place, `${secretId}:${jsonKey ?? ''}`, 0);
    return jsonKey === undefined ? value : JSON.stringify({ [jsonKey]: value });
  }
}
