import { basename, join } from 'node:path';
import { checkSchema, fragmentIn, objectIn } from '../features/registry/definition.ts';
import { problemWithName } from '../features/registry/names.ts';
import { FRAGMENT } from '../features/registry/package.ts';
import type { TypeKind } from '../model/registry.ts';
import type { PrivateTypes } from '../plan/offline/inputs.ts';
import { privateTypesOf } from '../plan/offline/private-types.ts';
import type { JsonObject } from '../template/json.ts';
import { DISK, type Folders } from './plan/input/files.ts';

interface Found {
  readonly kind: TypeKind;
  readonly name: string;
  readonly file: string;
  readonly body: JsonObject;
}

const DEEPEST_FOLDER = 4;
const MODULE_FILE = /^([A-Za-z0-9]+(?:-[A-Za-z0-9]+){2}-MODULE)\.(?:json|ya?ml|template)$/;
const PROJECT_SETTINGS = '.rpdk-config';

function readText(files: Folders, file: string): string {
  return files.read(file).replace(/^\uFEFF/, '');
}

function moduleIn(files: Folders, path: string, name: string): Found {
  const file = files.nameOf(path);
  return { kind: 'MODULE', name, file, body: fragmentIn(file, readText(files, path), name) };
}

/** JSON files that are no resource schemas may lie beside those that are. */
function schemaIn(files: Folders, path: string): Found[] {
  const [file, text] = [files.nameOf(path), readText(files, path)];
  if (!text.includes('"typeName"')) return [];
  const body = objectIn(file, text);
  const { typeName: name, handlers } = body;
  const isHook = Object.keys(handlers ?? {}).some((handler) => handler.startsWith('pre'));
  if (typeof name !== 'string' || name.endsWith('::MODULE') || isHook) return [];
  checkSchema('RESOURCE', file, body);
  return [{ kind: 'RESOURCE', name, file, body }];
}

function moduleOfProject(files: Folders, folder: string, name: string): Found {
  const fragments = join(folder, 'fragments');
  const names = files.kindOf(fragments) === 'folder' ? files.list(fragments) : [];
  const [fragment, another] = names.filter((each) => FRAGMENT.test(`fragments/${each}`));
  if (fragment === undefined || another !== undefined)
    throw new Error(`${files.nameOf(fragments)}: It must hold exactly one JSON or YAML file.`);
  return moduleIn(files, join(fragments, fragment), name);
}

/** A project of the CloudFormation CLI, or an unpacked package. Undefined if the folder is neither. */
function projectIn(files: Folders, folder: string, names: readonly string[]): Found[] | undefined {
  const markers = names.includes('fragments') ? [PROJECT_SETTINGS, 'schema.json'] : [PROJECT_SETTINGS];
  const marker = markers.find((name) => names.includes(name));
  if (marker === undefined) return undefined;
  const file = files.nameOf(join(folder, marker));
  const { typeName } = objectIn(file, readText(files, join(folder, marker)));
  if (typeof typeName !== 'string') throw new Error(`${file}: It has no typeName.`);
  if (typeName.endsWith('::MODULE')) return [moduleOfProject(files, folder, typeName)];
  const usual = `${typeName.replaceAll('::', '-').toLowerCase()}.json`;
  const schema = [usual, 'schema.json'].find((name) => names.includes(name));
  if (schema === undefined)
    throw new Error(`${files.nameOf(folder)}: It has no ${usual}, the schema of ${typeName}.`);
  const path = join(folder, schema);
  if (objectIn(files.nameOf(path), readText(files, path)).typeName !== typeName)
    throw new Error(`${files.nameOf(path)}: Its typeName must be ${typeName}, as in ${marker}.`);
  return schemaIn(files, path);
}

function foundAt(files: Folders, path: string, depth: number): Found[] {
  const kind = files.kindOf(path);
  if (kind === 'file') {
    const name = MODULE_FILE.exec(basename(path))?.[1];
    if (name !== undefined) return [moduleIn(files, path, name.replaceAll('-', '::'))];
    return path.endsWith('.json') ? schemaIn(files, path) : [];
  }
  if (kind === undefined || depth > DEEPEST_FOLDER) return [];
  const names = files.list(path).toSorted();
  const searched = names.filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return (
    projectIn(files, path, names) ?? searched.flatMap((name) => foundAt(files, join(path, name), depth + 1))
  );
}

/** Reads a folder by the checks of a registration. It throws an error that names the file at fault. */
export function loadLocalTypes(folder: string, files: Folders = DISK): PrivateTypes {
  if (!files.kindOf(folder)) throw new Error(`${folder}: There is no such folder.`);
  const byName = new Map<string, Found>();
  for (const found of foundAt(files, folder, 0)) {
    const { kind, name, file } = found;
    const twin = byName.get(name);
    const problem = twin ? `${name} is also defined in ${twin.file}.` : problemWithName(kind, name);
    if (problem !== undefined) throw new Error(`${file}: ${problem}`);
    byName.set(name, found);
  }
  // In an earlier commit it may well have held none yet.
  if (byName.size === 0 && files === DISK) {
    throw new Error(
      `${folder}: It holds no module and no resource schema. Name a module's file like Acme-Data-Store-MODULE.yaml.`,
    );
  }
  const ofKind = (kind: TypeKind): Found[] => [...byName.values()].filter((found) => found.kind === kind);
  return privateTypesOf({
    modules: Object.fromEntries(ofKind('MODULE').map(({ name, body }) => [name, body])),
    schemas: ofKind('RESOURCE').map(({ body }) => body),
  });
}
