import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { awsCatalog } from '../catalog/catalog.ts';
import type { Catalog, TypeFacts } from '../catalog/facts.ts';
import { factsOfSchema } from '../catalog/private-type.ts';
import { checkSchema, fragmentIn, objectIn } from '../features/registry/definition.ts';
import { problemWithName } from '../features/registry/names.ts';
import { FRAGMENT } from '../features/registry/package.ts';
import type { TypeKind } from '../model/registry.ts';
import { decodeText } from '../template/encoding.ts';
import type { JsonObject } from '../template/json.ts';
import { QUOTAS } from '../template/limits.ts';

/** The modules and private resource types of a folder. */
export interface LocalTypes {
  /** AWS's types and the private ones. */
  readonly catalog: Catalog;
  /** Fragments, by the name of the module's type. */
  readonly modules: ReadonlyMap<string, JsonObject>;
  readonly schemas: readonly JsonObject[];
}

interface Found {
  readonly kind: TypeKind;
  readonly name: string;
  readonly file: string;
  readonly body: JsonObject;
}

const DEEPEST_FOLDER = 4;
const MODULE_FILE = /^([A-Za-z0-9]+(?:-[A-Za-z0-9]+){2}-MODULE)\.(?:json|ya?ml|template)$/;
const PROJECT_SETTINGS = '.rpdk-config';

function readText(file: string): string {
  if (statSync(file).size > QUOTAS.storedBytes)
    throw new Error(`${file} may not exceed ${QUOTAS.storedBytes} bytes.`);
  const text = decodeText(readFileSync(file));
  if (text === undefined) throw new Error(`${file} is not text. Save it as UTF-8.`);
  return text.replace(/^\uFEFF/, '');
}

function moduleIn(file: string, name: string): Found {
  return { kind: 'MODULE', name, file, body: fragmentIn(file, readText(file), name) };
}

/** JSON files that are no resource schemas may lie beside those that are. */
function schemaIn(file: string): Found[] {
  const text = readText(file);
  if (!text.includes('"typeName"')) return [];
  const body = objectIn(file, text);
  const { typeName: name, handlers } = body;
  const isHook = Object.keys(handlers ?? {}).some((handler) => handler.startsWith('pre'));
  if (typeof name !== 'string' || name.endsWith('::MODULE') || isHook) return [];
  checkSchema('RESOURCE', file, body);
  return [{ kind: 'RESOURCE', name, file, body }];
}

/** A project of the CloudFormation CLI, or an unpacked package. Undefined if the folder is neither. */
function projectIn(folder: string, names: readonly string[]): Found[] | undefined {
  const isModule = names.includes('fragments');
  const settings = [PROJECT_SETTINGS, ...(isModule ? ['schema.json'] : [])].find((name) =>
    names.includes(name),
  );
  if (settings === undefined) return undefined;
  const file = join(folder, settings);
  const { typeName } = objectIn(file, readText(file));
  if (typeof typeName !== 'string') throw new Error(`${file} has no typeName.`);
  if (!typeName.endsWith('::MODULE')) {
    const usual = [`${typeName.replaceAll('::', '-').toLowerCase()}.json`, 'schema.json'];
    const schema = usual.find((name) => names.includes(name));
    if (schema === undefined) throw new Error(`${folder} has no ${usual[0]}, the schema of ${typeName}.`);
    return schemaIn(join(folder, schema));
  }
  const fragments = (isModule ? readdirSync(join(folder, 'fragments')) : []).filter((name) =>
    FRAGMENT.test(`fragments/${name}`),
  );
  const [fragment, another] = fragments;
  if (fragment === undefined || another !== undefined)
    throw new Error(`${join(folder, 'fragments')} must hold exactly one JSON or YAML file.`);
  return [moduleIn(join(folder, 'fragments', fragment), typeName)];
}

function foundAt(path: string, depth: number): Found[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) {
    const name = MODULE_FILE.exec(basename(path))?.[1];
    if (name !== undefined) return [moduleIn(path, name.replaceAll('-', '::'))];
    return path.endsWith('.json') && stats.size <= QUOTAS.storedBytes ? schemaIn(path) : [];
  }
  if (!stats?.isDirectory() || depth > DEEPEST_FOLDER) return [];
  const names = readdirSync(path).toSorted();
  const searched = names.filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return projectIn(path, names) ?? searched.flatMap((name) => foundAt(join(path, name), depth + 1));
}

/** Reads a folder by the checks of a registration. It throws an error that names the file at fault. */
export function loadLocalTypes(folder: string): LocalTypes {
  if (!statSync(folder, { throwIfNoEntry: false }))
    throw new Error(`${folder}: There is no such folder of types.`);
  const byName = new Map<string, Found>();
  for (const found of foundAt(folder, 0)) {
    const { kind, name, file } = found;
    const twin = byName.get(name);
    const problem = twin ? `${name} is also defined in ${twin.file}.` : problemWithName(kind, name);
    if (problem !== undefined) throw new Error(`${file}: ${problem}`);
    byName.set(name, found);
  }
  if (byName.size === 0) {
    throw new Error(
      `${folder} holds no module and no resource schema. Name a module's file like Acme-Data-Store-MODULE.yaml.`,
    );
  }
  const ofKind = (kind: TypeKind): Found[] => [...byName.values()].filter((found) => found.kind === kind);
  const facts = new Map<string, TypeFacts>(
    ofKind('RESOURCE').map(({ name, body }) => [name, factsOfSchema(body)]),
  );
  return {
    catalog: (type) => facts.get(type) ?? awsCatalog(type),
    modules: new Map(ofKind('MODULE').map(({ name, body }) => [name, body])),
    schemas: ofKind('RESOURCE').map(({ body }) => body),
  };
}
