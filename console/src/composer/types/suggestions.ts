import { shapeOf, type Shape } from '../../../../src/catalog/schema/shape.ts';
import type { Readable, TypeDescription } from '../../../../src/features/composer/types.ts';
import {
  isJsonList,
  isJsonObject,
  isScalar,
  type Json,
  type JsonObject,
  type Path,
} from '../../../../src/template/json.ts';
import { isCall, valueAt } from '../edits/documents.ts';
import { isObjectShape, isReadOnly, shapeAt, shapeBelow } from './properties.ts';

/** Where a reference could be written, and which one. */
export interface Suggestion {
  readonly property: Path;
  readonly attribute?: string;
}

/** A place in a resource's properties that takes one piece of text. */
interface Slot {
  readonly path: Path;
  readonly shape?: Shape;
  readonly isFilled: boolean;
}

export interface Target {
  readonly logicalId: string;
  readonly type: TypeDescription;
}

const DEEPEST_SLOT = 5;
const MOST_SUGGESTIONS = 6;
/** These take the ARN of many kinds of resource. */
const ANY_ARN = /^(?:(?:Target|Source|Resource|Destination)?Arns?|Resources?)$/;
/** Properties that take the ARN of a few types, where neither their names nor their schemas say which. */
const IDIOMS: readonly (readonly [property: RegExp, type: RegExp])[] = [
  [/^EventSourceArn$/, /SQS::Queue$|Kinesis::Stream(?:Consumer)?$|MSK::Cluster$|AmazonMQ::Broker$/],
  [/^(?:Alarm|OK|InsufficientData)Actions$/, /SNS::Topic$|::ScalingPolicy$/],
  [/DeadLetterConfig\.(?:Target)?Arn$/, /SQS::Queue$|SNS::Topic$/],
  [/^(?:Subscription\.)?Endpoint$/, /SQS::Queue$|Lambda::Function$|::DeliveryStream$/],
];
/** Mappings whose keys are the user's. */
const OPEN_MAPPINGS = ['Variables', 'Parameters'];

function wordsOf(name: string): string[] {
  const words = name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g) ?? [];
  return words.map((word) => word.toLowerCase().replace(/s$/, ''));
}

function namesIn(path: Path): string[] {
  return path.filter((step) => typeof step === 'string');
}

function* slotsIn(
  shape: Shape | undefined,
  value: Json | undefined,
  path: Path,
  newKey: string,
): Generator<Slot> {
  if (!shape || path.length > DEEPEST_SLOT) return;
  const isBlank = value === undefined || value === '';
  const isOpaque = !isBlank && (isScalar(value) || isCall(value));
  if (shape.item) {
    if (isOpaque) return;
    const items = isJsonList(value) ? value : [];
    for (const [index, item] of [...items, undefined].entries()) {
      const slots = slotsIn(shapeBelow(shape, index), item, [...path, index], newKey);
      yield* [...slots].filter(({ isFilled }) => !isFilled);
    }
  } else if (!isObjectShape(shape)) {
    if (shape.types.includes('string') && shape.choices.length === 0)
      yield { path, shape, isFilled: !isBlank };
  } else if (!isOpaque) {
    for (const key of shape.keys)
      yield* slotsIn(shapeBelow(shape, key), valueAt(value, [key]), [...path, key], newKey);
    const isOpen = shape.keys.length === 0 && OPEN_MAPPINGS.includes(String(path.at(-1)));
    if (isOpen && !(isJsonObject(value) && newKey in value))
      yield { path: [...path, newKey], isFilled: false };
  }
}

/** By type, the part of it that a schema says a property refers to: `AWS::IAM::Role.Arn`. */
function formatsOf(shape: Shape | undefined): Map<string, string> {
  const formats = new Map<string, string>();
  for (const { format = '' } of shape ? [shape, ...shape.branches] : []) {
    const [, type, part] = /^(AWS::\w+::\w+)\.(\w+)$/.exec(format) ?? [];
    if (type && part && !formats.has(type)) formats.set(type, part);
  }
  return formats;
}

function idiomAt(path: Path): RegExp | undefined {
  return IDIOMS.find(([property]) => property.test(namesIn(path).join('.')))?.[1];
}

/** Whether a pattern that spells out a service, as `:elasticfilesystem:` does, leaves the target's in. */
function admitsService({ pattern = '' }: Shape, { readables }: TypeDescription): boolean {
  const service = readables.find(({ example }) => example.startsWith('arn:'))?.example.split(':')[2];
  return service !== undefined && (pattern.includes(service) || !/(?<!arn):[a-z0-9-]{2,}:/.test(pattern));
}

function relevance({ path, shape }: Slot, target: TypeDescription): number {
  const { type } = target;
  if (!shape) return 15;
  const [, service = '', noun = ''] = type.split('::');
  const [name = '', parent = ''] = namesIn(path).toReversed();
  const idiom = idiomAt(path);
  if (idiom) return idiom.test(type) ? 90 : 0;
  const formats = formatsOf(shape);
  if (formats.has(type)) return 100;
  if (parent.endsWith('Tags')) return 0;
  const namesAnother = formats.size > 0;
  // Names are compared without their breaks, since `DBSubnetGroup` and `DbSubnetGroupName` break differently.
  const subject =
    wordsOf(name)
      .join('')
      .replace(/(?:arn|id|identifier|name|url)$/, '') || wordsOf(parent).join('');
  const nounWords = wordsOf(noun);
  const isAnyArn = ANY_ARN.test(name) && admitsService(shape, target);
  if (subject === nounWords.join('')) return namesAnother ? 30 : 80;
  if (namesAnother) return isAnyArn ? 20 : 0;
  if (subject === nounWords.at(-1)) return 65;
  if (subject.endsWith(nounWords.join(''))) return 60;
  if (wordsOf(name).includes(service.toLowerCase()) && /(?:Arn|Id|Name)s?$/i.test(name)) return 35;
  return isAnyArn ? 25 : 0;
}

function wantedPart(path: Path, shape: Shape | undefined, { type }: TypeDescription): string | undefined {
  const name = namesIn(path).at(-1) ?? '';
  const part = wordsOf(formatsOf(shape).get(type) ?? name).at(-1);
  if (part === 'arn' || idiomAt(path) || ANY_ARN.test(name) || /^\^?\(?arn:[^|]*$/.test(shape?.pattern ?? ''))
    return 'arn';
  return part === 'name' || part === 'id' || part === 'url' ? part : undefined;
}

/** The attribute that a property wants of a resource. Undefined where `Ref` gives it. */
export function attributeFor(
  source: TypeDescription | undefined,
  path: Path,
  target: TypeDescription,
): string | undefined {
  const part = wantedPart(path, source && shapeAt(source, path), target);
  const [ref, ...attributes] = target.readables;
  const isArn = (readable?: Readable): boolean => readable?.example.startsWith('arn:') ?? false;
  if (part === undefined || (part === 'arn' && isArn(ref))) return undefined;
  const noun = target.type.split('::').at(-1)?.toLowerCase() ?? '';
  const isOwnPart = ({ attribute = '' }: Readable): boolean =>
    attribute.toLowerCase().endsWith(part) && noun.endsWith(attribute.toLowerCase().slice(0, -part.length));
  // `Ref` is what takes an id almost everywhere. A security group's gives its name where it has no VPC.
  if (part === 'id' && !isArn(ref) && noun !== 'securitygroup') return undefined;
  const found = attributes.find(isOwnPart) ?? (part === 'arn' ? attributes.find(isArn) : undefined);
  return found?.example === ref?.example && part !== 'id' ? undefined : found?.attribute;
}

/** The likeliest places in a resource for a reference to the target, best first. */
export function suggestConnections(
  source: TypeDescription,
  properties: JsonObject,
  target: Target,
): Suggestion[] {
  const root = shapeOf(source.schema);
  const isStack = source.type === 'AWS::CloudFormation::Stack';
  const newKey = isStack
    ? target.logicalId
    : target.logicalId.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toUpperCase();
  const scoreOf = (slot: Slot): number => {
    const isRequired = root.required.includes(String(slot.path[0]));
    return (
      relevance(slot, target.type) + (isRequired ? 8 : 0) - (slot.isFilled ? 20 : 0) - 3 * slot.path.length
    );
  };
  return [...slotsIn(root, properties, [], newKey)]
    .filter((slot) => !isReadOnly(source, slot.path) && relevance(slot, target.type) > 0)
    .sort((left, right) => scoreOf(right) - scoreOf(left))
    .slice(0, MOST_SUGGESTIONS)
    .map(({ path }) => ({ property: path, attribute: attributeFor(source, path, target.type) }));
}
