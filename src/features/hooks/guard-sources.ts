import { unzipSync } from 'fflate';
import { parseTar } from 'nanotar';
import type { Cloud } from '../../model/cloud.ts';
import type { RuleFile } from '../../model/validator.ts';
import { parseSnippet } from '../../template/document.ts';
import { decodeText } from '../../template/encoding.ts';
import { isJsonObject, type Json, type JsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import { isRuleFile, objectionToRules } from './rule-files.ts';
import { s3LocationIn } from './s3-location.ts';

const MOST_BYTES = 16 * 2 ** 20;

type Entry = readonly [name: string, bytes: Uint8Array];

async function download(cloud: Cloud, place: Place, location: Json | undefined): Promise<Entry> {
  const address = s3LocationIn(location);
  if (!address) throw new Error(`${JSON.stringify(location)} is not the place of an S3 object.`);
  const { uri, bucket, key, versionId } = address;
  const bytes = await cloud.readObject(place, bucket, key, versionId);
  if (!bytes)
    throw new Error(`${uri}: There is no such object${versionId ? ` at version ${versionId}` : ''}.`);
  if (bytes.length > MOST_BYTES) throw new Error(`${uri}: It is larger than ${MOST_BYTES} bytes.`);
  return [uri, bytes];
}

function textOf([name, bytes]: Entry): string {
  const text = decodeText(bytes);
  if (text === undefined) throw new Error(`${name}: It is not text. Save it as UTF-8.`);
  return text;
}

/** macOS packs a binary `._name` beside each file. */
function isWanted(name: string): boolean {
  return isRuleFile(name) && !/(^|\/)\._/.test(name);
}

function sizeGuard(): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total > MOST_BYTES) throw new Error(`it unpacks to more than ${MOST_BYTES} bytes`);
  };
}

function unzipped(archive: Uint8Array): Entry[] {
  const count = sizeGuard();
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (isWanted(name)) count(originalSize);
    return isWanted(name);
  };
  return Object.entries(unzipSync(archive, { filter }));
}

async function untarred(archive: Uint8Array): Promise<Entry[]> {
  const count = sizeGuard();
  const chunks: Uint8Array[] = [];
  const stream = new Blob([new Uint8Array(archive)]).stream().pipeThrough(new DecompressionStream('gzip'));
  for await (const chunk of stream as AsyncIterable<Uint8Array>) {
    count(chunk.length);
    chunks.push(chunk);
  }
  // A copy, since the reader takes the whole buffer behind the bytes.
  return parseTar(new Uint8Array(Buffer.concat(chunks)))
    .filter(({ name }) => isWanted(name))
    .map(({ name, data = new Uint8Array() }) => [name, data]);
}

async function entriesIn([uri, bytes]: Entry): Promise<Entry[]> {
  const unpack = uri.endsWith('.zip') ? unzipped : uri.endsWith('.tar.gz') && untarred;
  if (!unpack) return [[uri, bytes]];
  try {
    return (await unpack(bytes)).map(([name, content]) => [`${uri}/${name}`, content]);
  } catch (error) {
    throw new Error(`${uri}: It cannot be unpacked: ${(error as Error).message}.`, { cause: error });
  }
}

/** As on AWS, the rules are read anew for each call, so that an upload takes effect at once. */
export async function readRuleFiles(
  cloud: Cloud,
  place: Place,
  location: Json | undefined,
): Promise<RuleFile[]> {
  const object = await download(cloud, place, location);
  const files = (await entriesIn(object)).map((entry) => ({ name: entry[0], content: textOf(entry) }));
  const objection = objectionToRules(object[0], files);
  if (objection) throw new Error(objection);
  return files;
}

function parsed(entry: Entry): Json {
  const text = textOf(entry);
  try {
    return parseSnippet(text);
  } catch (error) {
    throw new Error(`${entry[0]}: ${(error as Error).message}`, { cause: error });
  }
}

/** Adds Guard's input parameters to a document. As in cfn-guard, a key that is there already is an error. */
export async function withInputParameters(
  cloud: Cloud,
  place: Place,
  locations: Json | undefined,
  document: JsonObject,
): Promise<JsonObject> {
  let joined = document;
  for (const location of [locations ?? []].flat()) {
    const entry = await download(cloud, place, location);
    const parameters = parsed(entry);
    if (!isJsonObject(parameters)) throw new Error(`${entry[0]}: It must be a JSON or YAML mapping.`);
    const taken = Object.keys(parameters).find((key) => Object.hasOwn(joined, key));
    if (taken !== undefined) throw new Error(`${entry[0]}: The key ${taken} is in the hook's input already.`);
    joined = { ...joined, ...parameters };
  }
  return joined;
}
