import type { Catalog, TypeFacts } from '../../catalog/facts.ts';
import { listed } from '../../template/diagnostic.ts';
import { own } from '../../template/json.ts';
import { invalid } from '../requests/refusals.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';

export type IdentifierParts = Record<string, string>;

/** Undefined for a type that cannot be imported. */
export function importableFacts(catalog: Catalog, type: string): TypeFacts | undefined {
  const facts = livesInCloud(type) ? catalog(type) : undefined;
  return facts?.identifiedBy.length ? facts : undefined;
}

/** An identifier as the API writes it. Its last part may itself hold the separator. */
export function partsOf(catalog: Catalog, type: string, identifier: string): IdentifierParts {
  const keys = catalog(type)?.identifiedBy ?? [];
  const parts = identifier.split('|');
  return Object.fromEntries(
    keys.map((key, at) => [key, at === keys.length - 1 ? parts.slice(at).join('|') : (parts[at] ?? '')]),
  );
}

export function identifierOf(catalog: Catalog, type = '', parts: IdentifierParts = {}): string {
  const keys = importableFacts(catalog, type)?.identifiedBy;
  if (!keys) throw invalid(`ResourceTypes [${type}] are not supported by the IaC generator`);
  if (Object.keys(parts).length !== keys.length || keys.some((key) => own(parts, key) === undefined))
    throw invalid(`Invalid resource identifier for resource type ${type}. Expected ${listed(keys)}`);
  return keys.map((key) => own(parts, key)).join('|');
}
