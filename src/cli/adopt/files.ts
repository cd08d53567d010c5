import { existsSync, writeFileSync } from 'node:fs';
import { format, parse } from 'node:path';
import type { ResourceToImport } from '@aws-sdk/client-cloudformation';
import { jsonIn } from '../../catalog/schema/text.ts';
import { isJsonList, isJsonObject, type Json } from '../../template/json.ts';
import { DISK } from '../plan/input/files.ts';
import type { AdoptOptions } from './options.ts';

/** The template, and beside it the list that `--resources-to-import` takes. */
export interface Paths {
  readonly template: string;
  readonly list: string;
}

export function pathsFor({ stack, output: template = `${stack}.yaml` }: AdoptOptions): Paths {
  const { dir, name } = parse(template);
  return { template, list: format({ dir, name, ext: '.import.json' }) };
}

export function checkWritable(paths: Paths, { overwrite }: AdoptOptions): void {
  const taken = overwrite ? undefined : [paths.template, paths.list].find((path) => existsSync(path));
  if (taken !== undefined)
    throw new Error(
      `${taken} exists. Name another file with --output, replace it with --overwrite, or import it with --resume.`,
    );
  const folder = parse(paths.template).dir || '.';
  if (DISK.kindOf(folder) !== 'folder') throw new Error(`${folder}: There is no such folder.`);
}

export function writeFiles(
  paths: Paths,
  text: string,
  resources: readonly ResourceToImport[],
  { overwrite }: AdoptOptions,
): void {
  const flag = overwrite ? 'w' : 'wx';
  writeFileSync(paths.template, text, { flag });
  writeFileSync(paths.list, `${JSON.stringify(resources, undefined, 2)}\n`, { flag });
}

function isResourceToImport(item: Json): boolean {
  if (!isJsonObject(item)) return false;
  const { ResourceType, LogicalResourceId, ResourceIdentifier } = item;
  return (
    typeof ResourceType === 'string' &&
    typeof LogicalResourceId === 'string' &&
    isJsonObject(ResourceIdentifier)
  );
}

export function readList({ list }: Paths): ResourceToImport[] {
  const items = jsonIn(DISK.read(list).replace(/^\uFEFF/, ''));
  if (isJsonList(items) && items.every(isResourceToImport)) return items as unknown as ResourceToImport[];
  throw new Error(
    `${list}: It must be a JSON list of {"ResourceType", "LogicalResourceId", "ResourceIdentifier"}.`,
  );
}
