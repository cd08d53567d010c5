import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { textIn } from '../../catalog/schema/text.ts';
import { isJsonObject, type JsonObject } from '../../template/json.ts';
import { CannotRun, type CodeSource, type FunctionDefinition } from './definition.ts';
import { Unzipper } from './unzip.ts';

/**
 * The folders of one invocation. Node.js looks for a package in each folder above a module, so this nesting
 * gives Lambda's order: the function's own packages, then its layers', then the runtime's.
 */
export interface Workspace {
  readonly root: string;
  /** What is `/opt` on Lambda. */
  readonly layers: string;
  /** What is `/var/task` on Lambda. */
  readonly task: string;
  /** The home and temporary folder of the code. */
  readonly scratch: string;
  readonly outcomeFile: string;
}

export function workspaceIn(root: string): Workspace {
  const layers = join(root, 'opt');
  return {
    root,
    layers,
    task: join(layers, 'nodejs', 'task'),
    scratch: join(root, 'tmp'),
    outcomeFile: join(root, 'outcome.json'),
  };
}

export function isInline({ code }: FunctionDefinition): boolean {
  return code.ZipFile !== undefined;
}

/** Writes out a function's code and layers. A layer that the cloud does not have, such as one of AWS's, is left out. */
export async function unpack(
  source: CodeSource,
  definition: FunctionDefinition,
  workspace: Workspace,
): Promise<void> {
  const { place, name, code, language, layerArns } = definition;
  const unzipper = new Unzipper();
  const unzip = async ({ S3Bucket, S3Key, S3ObjectVersion }: JsonObject, folder: string): Promise<void> => {
    const [bucket, key] = [textIn(S3Bucket) ?? '', textIn(S3Key) ?? ''];
    const archive = await source.readObject(place, bucket, key, textIn(S3ObjectVersion));
    if (!archive) throw new CannotRun(`${name} needs s3://${bucket}/${key}, which does not exist.`);
    await unzipper.unzip(archive, folder).catch((error: Error) => {
      throw new CannotRun(`Could not unzip s3://${bucket}/${key} for ${name}: ${error.message}`);
    });
  };

  await mkdir(workspace.task, { recursive: true });
  await mkdir(workspace.scratch);
  for (const identifier of layerArns) {
    const [, , , region = '', account = ''] = identifier.split(':');
    const address = { place: { account, region }, type: 'AWS::Lambda::LayerVersion', identifier };
    const content = (await source.storedProperties(address))?.Content;
    if (isJsonObject(content)) await unzip(content, workspace.layers);
  }
  if (definition.archive) {
    return unzipper.unzip(definition.archive, workspace.task).catch((error: Error) => {
      throw new CannotRun(`Could not unzip the code of ${name}: ${error.message}`);
    });
  }
  if (!isInline(definition)) return unzip(code, workspace.task);
  await writeFile(
    join(workspace.task, language === 'node' ? 'index.js' : 'index.py'),
    textIn(code.ZipFile) ?? '',
  );
}
