import { readFileSync } from 'node:fs';
import type { MemberAccount, Organization } from '../../model/organization.ts';
import { didYouMean, TemplateError } from '../../template/diagnostic.ts';
import { adviceOn, parseSnippet } from '../../template/document.ts';
import { decodeText } from '../../template/encoding.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../../template/json.ts';

const ROOT_ID = /^r-[a-z0-9]{4,32}$/;
const UNIT_ID = /^ou-[a-z0-9]{4,32}-[a-z0-9]{8,32}$/;

function objectAt(where: string, value: Json | undefined, keys: readonly string[]): JsonObject {
  if (!isJsonObject(value)) throw new Error(`${where} must be an object with ${keys.join(', ')}.`);
  const stray = Object.keys(value).find((key) => !keys.includes(key));
  if (stray === undefined) return value;
  throw new Error(
    `${where} has the unknown key "${stray}". ${didYouMean(stray, keys) ?? `It takes ${keys.join(', ')}.`}`,
  );
}

function listAt(where: string, value: Json | undefined): readonly Json[] {
  if (isJsonList(value)) return value;
  if (value === undefined || value === null) return [];
  throw new Error(`${where} must be a list.`);
}

function accountAt(where: string, value: Json | undefined): string {
  const text = typeof value === 'number' ? String(value) : value;
  if (typeof text === 'string' && /^\d{12}$/.test(text)) return text;
  throw new Error(`${where} must be an account id of 12 digits, in quotes.`);
}

function accountsAt(where: string, value: Json | undefined): string[] {
  return listAt(where, value).map((item, at) => accountAt(`${where}[${at}]`, item));
}

/** The units' ids, and each account's path. */
function treeOf(root: Json | undefined): { units: Set<string>; paths: Map<string, string[]> } {
  const [units, paths] = [new Set<string>(), new Map<string, string[]>()];
  const visit = (where: string, node: Json | undefined, above: readonly string[]): void => {
    const { id, accounts, units: children } = objectAt(where, node, ['id', 'name', 'accounts', 'units']);
    const [pattern, example] = above.length === 0 ? [ROOT_ID, 'r-ab12'] : [UNIT_ID, 'ou-ab12-prod0001'];
    if (typeof id !== 'string' || !pattern.test(id))
      throw new Error(`${where}.id must have the form of ${example}.`);
    if (units.has(id)) throw new Error(`The unit ${id} appears twice.`);
    units.add(id);
    const path = [...above, id];
    for (const account of accountsAt(`${where}.accounts`, accounts)) {
      if (paths.has(account))
        throw new Error(`The account ${account} appears twice. It can be in one unit only.`);
      paths.set(account, path);
    }
    listAt(`${where}.units`, children).forEach((child, at) => visit(`${where}.units[${at}]`, child, path));
  };
  visit('root', root, []);
  return { units, paths };
}

function organizationIn(document: Json): Organization {
  const keys = ['managementAccount', 'trustedAccess', 'delegatedAdministrators', 'suspendedAccounts', 'root'];
  const given = objectAt('The file', document, keys);
  const managementAccount = accountAt('managementAccount', given.managementAccount);
  const { trustedAccess = false } = given;
  if (typeof trustedAccess !== 'boolean') throw new Error('trustedAccess must be true or false.');
  const { units, paths } = treeOf(given.root);
  const membersIn = (key: string): string[] => {
    const members = accountsAt(key, given[key]);
    const stranger = members.find((account) => !paths.has(account));
    if (stranger !== undefined) throw new Error(`${key} names ${stranger}, which is not under root.`);
    return members;
  };
  const suspended = new Set(membersIn('suspendedAccounts'));
  const accounts = [...paths].map(([id, path]): MemberAccount => ({
    id,
    path,
    suspended: suspended.has(id),
  }));
  const delegatedAdministrators = membersIn('delegatedAdministrators');
  return { managementAccount, trustedAccess, delegatedAdministrators, units: [...units], accounts };
}

/** Reads the description of an organisation, in YAML or JSON. */
export function readOrganizationFile(file: string): Organization {
  let text: string | undefined;
  try {
    text = decodeText(readFileSync(file));
    if (text === undefined) throw new Error('It is not text. Save it as UTF-8.');
    return organizationIn(parseSnippet(text));
  } catch (error) {
    const problem =
      error instanceof TemplateError
        ? `${error.message.replace('Template format error: ', '')} ${adviceOn(error.diagnostic, text ?? '')}`
        : (error as Error).message;
    throw new Error(`The organisation in ${file} cannot be used: ${problem}`.trimEnd(), { cause: error });
  }
}
