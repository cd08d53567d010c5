import { join } from 'node:path';
import { textAt } from '../../../catalog/schema/text.ts';
import { explained, type TemplateSource } from '../../../plan/offline/inputs.ts';
import { parseDocument } from '../../../template/document.ts';
import { isJsonObject, memberAt, type Json, type JsonObject } from '../../../template/json.ts';
import type { Files } from './files.ts';
import { fileSource, type Published } from './source.ts';

/** A stack in a `cdk.out` folder. */
export interface AssembledStack {
  readonly stackName: string;
  /** The names that `--stack-name` may give for it. */
  readonly names: readonly string[];
  readonly account?: string;
  readonly region?: string;
  source(): TemplateSource;
}

const MOST_STAGES_DEEP = 10;

function readJson(files: Files, path: string): JsonObject {
  const text = files.read(path);
  try {
    return parseDocument(text);
  } catch (error) {
    throw explained(error, { name: files.nameOf(path), text });
  }
}

function entriesAt(value: Json, key: string): [string, Json][] {
  const member = memberAt(value, key);
  return isJsonObject(member) ? Object.entries(member) : [];
}

/** The CDK publishes a nested stack's template under its hash, and lists the hashes in its asset manifests. */
function publishedIn(files: Files, folder: string, artifacts: readonly [string, Json][]): Published {
  const published: Published = ({ url }) => {
    for (const [, artifact] of artifacts) {
      const manifest =
        textAt(artifact, 'type') === 'cdk:asset-manifest' && textAt(artifact, 'properties', 'file');
      if (!manifest) continue;
      const assets = entriesAt(readJson(files, join(folder, manifest)), 'files');
      const [, asset] = assets.find(([hash]) => url.endsWith(`${hash}.json`)) ?? [];
      const path = textAt(asset, 'source', 'path');
      if (path !== undefined) return fileSource(files, join(folder, path), published);
    }
    return undefined;
  };
  return published;
}

function stacksIn(files: Files, folder: string, depth = 0): AssembledStack[] {
  const artifacts = entriesAt(readJson(files, join(folder, 'manifest.json')), 'artifacts');
  return artifacts.flatMap(([id, artifact]) => {
    const stage = textAt(artifact, 'properties', 'directoryName');
    if (stage?.startsWith('assembly-') && depth < MOST_STAGES_DEEP)
      return stacksIn(files, join(folder, stage), depth + 1);
    const file = textAt(artifact, 'properties', 'templateFile');
    if (textAt(artifact, 'type') !== 'aws:cloudformation:stack' || file === undefined) return [];
    const stackName = textAt(artifact, 'properties', 'stackName') ?? id;
    const [, account, region] = /^aws:\/\/(.+)\/(.+)$/.exec(textAt(artifact, 'environment') ?? '') ?? [];
    return {
      stackName,
      names: [stackName, id, textAt(artifact, 'displayName') ?? id],
      account: account === 'unknown-account' ? undefined : account,
      region: region === 'unknown-region' ? undefined : region,
      source: () => fileSource(files, join(folder, file), publishedIn(files, folder, artifacts)),
    };
  });
}

/** The stack of this name in a `cdk.out` folder or, with no name, its only one. */
export function stackInAssembly(files: Files, folder: string, name?: string): AssembledStack {
  const where = files.nameOf(folder);
  if (files.kindOf(join(folder, 'manifest.json')) !== 'file') {
    throw new Error(
      `${where}: It is a folder, and has no manifest.json. Name a template or a cdk.out folder.`,
    );
  }
  const stacks = stacksIn(files, folder);
  const [first, second] = stacks.filter(({ names }) => name === undefined || names.includes(name));
  if (first && !second) return first;
  const problem = first ? 'It holds several stacks.' : `It holds no stack${name ? ` called ${name}` : 's'}.`;
  const choices = stacks.map(({ names }) => names.at(-1)).join(', ');
  throw new Error(`${where}: ${problem}${choices && ` Pick one with --stack-name: ${choices}.`}`);
}
