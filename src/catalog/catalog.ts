import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Catalog, TypeFacts } from './facts.ts';
import { correctionsOf } from './overlay/index.ts';
import { recordPathOf, type TypeRecord } from './record.ts';
import { factsOfRecord } from './type-facts.ts';

const CUSTOM_RESOURCE = 'AWS::CloudFormation::CustomResource';
const CUSTOM_TYPE = /^Custom::[\w@-]{1,60}$/;
/** A type's name becomes a path, so it must be able to hold neither dots nor slashes. */
const TYPE_NAME = /^[A-Za-z0-9]{1,64}(?:::[A-Za-z0-9]{1,128}){2}$/;

const loaded = new Map<string, TypeFacts>();
let folder: string | undefined;

function readData(path: string): string {
  folder ??= dirname(createRequire(import.meta.url).resolve('#data/catalog/types.txt'));
  return readFileSync(join(folder, path), 'utf8');
}

function readRecord(type: string): TypeRecord | undefined {
  if (!TYPE_NAME.test(type)) return undefined;
  try {
    const record = JSON.parse(readData(recordPathOf(type))) as TypeRecord;
    // Some file systems ignore case; CloudFormation does not.
    return record.type === type ? record : undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

function load(type: string): TypeFacts | undefined {
  const record = readRecord(type);
  if (!record) return undefined;
  const facts = factsOfRecord(record, correctionsOf(type));
  loaded.set(type, facts);
  return facts;
}

/** The types that AWS publishes, and `Custom::*`. Each is read from disk when it is first asked for. */
export const awsCatalog: Catalog = (type) => {
  if (!CUSTOM_TYPE.test(type)) return loaded.get(type) ?? load(type);
  // Users choose these names, so remembering them would have no bound.
  const facts = awsCatalog(CUSTOM_RESOURCE);
  return facts && { ...facts, type };
};

export function awsTypeNames(): string[] {
  return readData('types.txt').trimEnd().split('\n');
}
