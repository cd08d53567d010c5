import { documentOf } from '../../features/rehearsal/local-templates.ts';
import { explained, type Side } from '../../plan/offline/inputs.ts';
import { didYouMean } from '../../template/diagnostic.ts';
import { parseSnippet } from '../../template/document.ts';
import { isJsonList, isJsonObject, isScalar, type Json, type JsonObject } from '../../template/json.ts';
import { readOutline } from '../../template/read-template.ts';
import type { Files } from '../plan/input/files.ts';
import { fileSource } from '../plan/input/source.ts';

const KEYS = ['template-file-path', 'parameters', 'tags'];

/** What a commit wants the stack to be. */
export interface Wanted extends Side {
  readonly tags: ReadonlyMap<string, string>;
}

function parse(name: string, text: string): JsonObject {
  let document: Json;
  try {
    document = parseSnippet(text);
  } catch (error) {
    const problem = (explained(error, { name, text }) as Error).message.replace(
      'Template format error: ',
      '',
    );
    throw new Error(problem.startsWith(name) ? problem : `${name}: ${problem}`);
  }
  if (!isJsonObject(document))
    throw new Error(`${name}: A deployment file is a mapping with the keys ${KEYS.join(', ')}.`);
  const stray = Object.keys(document).find((key) => !KEYS.includes(key));
  if (stray === undefined) return document;
  const hint = didYouMean(stray, KEYS) ?? `Its keys are ${KEYS.join(', ')}.`;
  throw new Error(`${name}: A deployment file has no key "${stray}". ${hint}`);
}

function pairsIn(name: string, document: JsonObject, section: string): Map<string, string> {
  const pairs = document[section] ?? {};
  if (!isJsonObject(pairs)) throw new Error(`${name}: "${section}" must be a mapping of names to values.`);
  return new Map(
    Object.entries(pairs).map(([key, value]) => {
      if (isScalar(value)) return [key, String(value)];
      if (isJsonList(value) && value.every(isScalar)) return [key, value.join(',')];
      throw new Error(`${name}: ${key} in "${section}" needs a value that is text.`);
    }),
  );
}

/** A parameter that leaves the file goes back to its default. A secret was never in it, and keeps its value. */
function defaultsOf(source: Side['source']): [string, string][] {
  try {
    return [...readOutline(documentOf(source)).parameters.values()].flatMap((parameter): [string, string][] =>
      parameter.default === undefined || parameter.noEcho ? [] : [[parameter.name, parameter.default]],
    );
  } catch (error) {
    throw explained(error, source);
  }
}

export function readDeploymentFile(files: Files, name: string): Wanted {
  const document = parse(name, files.read(name));
  const templatePath = document['template-file-path'];
  if (typeof templatePath !== 'string' || templatePath === '')
    throw new Error(`${name}: "template-file-path" must name the template, from the top of the repository.`);
  const [given, tags] = [pairsIn(name, document, 'parameters'), pairsIn(name, document, 'tags')];
  const source = fileSource(files, templatePath);
  return { source, parameters: new Map([...defaultsOf(source), ...given]), tags };
}
