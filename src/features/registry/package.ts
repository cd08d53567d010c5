import { unzipSync } from 'fflate';
import type { HandlerSettings, TypeKind } from '../../model/registry.ts';
import { decodeText } from '../../template/encoding.ts';
import type { JsonObject } from '../../template/json.ts';
import { QUOTAS } from '../../template/limits.ts';
import { checkSchema, fragmentIn, objectIn } from './definition.ts';
import { BadPackage } from './refusals.ts';
import { isRunnable } from './run-handler.ts';

/** Lambda's limit for a zip file that is uploaded directly. */
const MOST_PACKAGE_BYTES = 52_428_800;
const SCHEMA = 'schema.json';
const SETTINGS = '.rpdk-config';
/** Where the CloudFormation CLI's Python and TypeScript plugins put the code with its dependencies. */
const CODE = 'ResourceProvider.zip';
export const FRAGMENT = /^fragments\/[^/.][^/]*\.(?:json|ya?ml|template)$/i;

export interface PackageContents {
  readonly schema: JsonObject;
  readonly fragment?: JsonObject;
  readonly handlers?: HandlerSettings;
  /** A zip file, present where Formwork can run it. */
  readonly code?: Uint8Array;
}

type Entries = ReadonlyMap<string, Uint8Array>;

/** Windows PowerShell writes backslashes, and some tools begin each name with `./`. */
function pathOf(name: string): string {
  return name.replaceAll('\\', '/').replace(/^\.\//, '');
}

/** Only the entries that are needed are unpacked, and none beyond the size that it declares. */
function entriesOf(archive: Uint8Array): Entries {
  if (archive.length > MOST_PACKAGE_BYTES)
    throw new BadPackage(`The package may not exceed ${MOST_PACKAGE_BYTES} bytes.`);
  let count = 0;
  const filter = ({ name: written, originalSize }: { name: string; originalSize: number }): boolean => {
    const name = pathOf(written);
    if (![SCHEMA, SETTINGS, CODE].includes(name) && !FRAGMENT.test(name)) return false;
    const limit = name === CODE ? MOST_PACKAGE_BYTES : QUOTAS.storedBytes;
    if (originalSize > limit) throw new BadPackage(`${name} may not exceed ${limit} bytes.`);
    // Two fragments are enough to refuse, and a name that is repeated must not be unpacked without end.
    return ++count <= 5;
  };
  try {
    const unpacked = Object.entries(unzipSync(archive, { filter }));
    return new Map(unpacked.map(([name, bytes]) => [pathOf(name), bytes]));
  } catch (error) {
    if (error instanceof BadPackage) throw error;
    throw new BadPackage(`The package is not a readable zip file: ${(error as Error).message}.`);
  }
}

function textAt(entries: Entries, name: string): string {
  const bytes = entries.get(name);
  if (!bytes)
    throw new BadPackage(`The package has no ${name} at its top. Make it with \`cfn submit --dry-run\`.`);
  const text = decodeText(bytes);
  if (text === undefined) throw new BadPackage(`${name} is not text. Save it as UTF-8.`);
  return text;
}

function fragmentOf(entries: Entries, name: string): JsonObject {
  const [file, another] = [...entries.keys()].filter((path) => FRAGMENT.test(path));
  if (file === undefined || another !== undefined)
    throw new BadPackage("A module's package must have exactly one JSON or YAML file in fragments/.");
  return fragmentIn(file, textAt(entries, file), name);
}

/** Reads the archive's directory, and unpacks nothing. */
function checkIsZip(code: Uint8Array): void {
  try {
    unzipSync(code, { filter: () => false });
  } catch (error) {
    throw new BadPackage(`${CODE} is not a readable zip file: ${(error as Error).message}.`);
  }
}

/** Reads and checks a package as `cfn submit` makes it. Throws `BadPackage`. */
export function readPackage(kind: TypeKind, name: string, archive: Uint8Array): PackageContents {
  const entries = entriesOf(archive);
  const schema = objectIn(SCHEMA, textAt(entries, SCHEMA));
  const settings = entries.has(SETTINGS) ? objectIn(SETTINGS, textAt(entries, SETTINGS)) : {};
  const { artifact_type: packagedKind = kind, runtime, entrypoint } = settings;
  if (packagedKind !== kind)
    throw new BadPackage(`${SETTINGS} says that this is a ${JSON.stringify(packagedKind)}, not a ${kind}.`);
  if (schema.typeName !== name)
    throw new BadPackage(
      `The typeName in ${SCHEMA} is ${JSON.stringify(schema.typeName ?? null)}, not "${name}".`,
    );
  if (kind === 'MODULE') return { schema, fragment: fragmentOf(entries, name) };
  checkSchema(kind, SCHEMA, schema);
  if (typeof runtime !== 'string') return { schema };
  if (typeof entrypoint !== 'string')
    throw new BadPackage(`${SETTINGS} names a runtime, but no entrypoint. Give both, or neither.`);
  const handlers = { runtime, entrypoint };
  if (!isRunnable(handlers)) return { schema, handlers };
  // A package that is made by hand may have its code beside its schema.
  const code = entries.get(CODE) ?? archive;
  checkIsZip(code);
  return { schema, handlers, code };
}
