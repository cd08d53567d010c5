import { splitDynamicReferences } from './dynamic-references.ts';
import type { Scalar } from './json.ts';

/** A value that lives outside the stack. `key` is the same for every request for the same value. */
export type OutsideRequest = { readonly key: string } & (
  | { readonly kind: 'parameter'; readonly name: string; readonly version?: number }
  | { readonly kind: 'export'; readonly name: string }
  | {
      readonly kind: 'output';
      readonly stackName: string;
      readonly outputName: string;
      readonly region?: string;
      readonly roleArn?: string;
    }
);

/** Outside values that have been read, by key. */
export type OutsideValues = Readonly<Record<string, string>>;

const EXPORT_PREFIX = 'export:';
const OUTPUT_PREFIX = 'output:';

export function exportRequest(name: string): OutsideRequest {
  return { kind: 'export', key: EXPORT_PREFIX + name, name };
}

/** From the stack's name, the output's, and a region and a role that may be empty. */
export function outputRequest(parts: readonly Scalar[]): OutsideRequest {
  const [stackName = '', outputName = '', region, roleArn] = parts.map(String);
  const key = OUTPUT_PREFIX + JSON.stringify(parts);
  return {
    kind: 'output',
    key,
    stackName,
    outputName,
    region: region || undefined,
    roleArn: roleArn || undefined,
  };
}

/** The request that a value was read by. */
export function requestOf(key: string): OutsideRequest | undefined {
  if (key.startsWith(EXPORT_PREFIX)) return exportRequest(key.slice(EXPORT_PREFIX.length));
  if (key.startsWith(OUTPUT_PREFIX))
    return outputRequest(JSON.parse(key.slice(OUTPUT_PREFIX.length)) as Scalar[]);
  const [, reference] = splitDynamicReferences(key);
  if (typeof reference !== 'object' || reference.service !== 'ssm') return undefined;
  return { kind: 'parameter', key, name: reference.name, version: reference.version };
}

/** The names of the exports among values that have been read. */
export function importsAmong(values: OutsideValues): string[] {
  return Object.keys(values)
    .filter((key) => key.startsWith(EXPORT_PREFIX))
    .map((key) => key.slice(EXPORT_PREFIX.length));
}
