import { jsonIn } from '../../catalog/schema/text.ts';
import { isJsonList, isJsonObject, isScalar, memberAt, own, type Json } from '../../template/json.ts';
import { redactor, type Redact } from '../secure-references/redact.ts';
import type { FunctionDefinition } from './definition.ts';

/** The members of an event through which a `NoEcho` value, or a URL that needs no signature, can come. */
const PRIVATE_MEMBERS = [
  'ResponseURL',
  'OldResourceProperties',
  'ResourceProperties',
  'templateParameterValues',
];
/** The same under `requestData`, in the requests to a resource type's handler and to a hook. */
const PRIVATE_HANDLER_MEMBERS = [
  'resourceProperties',
  'previousResourceProperties',
  'typeConfiguration',
  'targetModel',
  'payload',
];
const UNREMARKABLE = /^(?:.{0,3}|true|false)$/is;

function* valuesIn(value: Json | undefined, path: string): Generator<[string, string]> {
  if (isScalar(value)) {
    if (!UNREMARKABLE.test(String(value))) yield [String(value), `<${path}>`];
    return;
  }
  for (const [key, member] of Object.entries(value ?? {})) yield* valuesIn(member, `${path}.${key}`);
}

function* valuesInEvent(event: Json | undefined): Generator<[string, string]> {
  if (!isJsonObject(event)) return;
  for (const name of PRIVATE_MEMBERS) yield* valuesIn(own(event, name), name);
  for (const name of PRIVATE_HANDLER_MEMBERS) yield* valuesIn(memberAt(event, 'requestData', name), name);
  // SNS wraps a custom resource's request.
  for (const record of isJsonList(event.Records) ? event.Records : []) {
    const message = isJsonObject(record) && isJsonObject(record.Sns) ? record.Sns.Message : undefined;
    if (typeof message === 'string') yield* valuesInEvent(jsonIn(message));
  }
}

/** Nothing here knows which values are secret, so each one that could be is replaced by its name. */
export function redactorFor({ variables }: FunctionDefinition, event: Json): Redact {
  return redactor([...valuesIn(variables, 'Environment'), ...valuesInEvent(event)]);
}
