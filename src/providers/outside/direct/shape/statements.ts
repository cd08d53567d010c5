import { isJsonList, isJsonObject, isScalar, memberAt, type Json } from '../../../../template/json.ts';

/** How a service shows a role or a user that was deleted after the policy named it. */
const UNIQUE_ID = /"A(?:RO|ID)A[A-Z0-9]+"/;

/** One spelling for what services respell: lists of one, the order of lists and keys, accounts, and scalars. */
function canonical(value: Json | undefined): string {
  if (isJsonList(value)) return [...new Set(value.map(canonical))].sort().join();
  if (isJsonObject(value)) {
    const members = Object.entries(value).map(
      ([key, member]) => `${key.toLowerCase()}:[${canonical(member)}]`,
    );
    const text = `{${members.sort().join()}}`;
    return text === '{aws:["*"]}' ? '"*"' : text;
  }
  const text = isScalar(value) ? String(value) : '';
  return JSON.stringify(text.replace(/^arn:[\w-]+:iam::(\d{12}):root$/, '$1').toLowerCase());
}

function statementsIn(policy: Json | undefined): readonly Json[] {
  const statements = memberAt(policy, 'Statement') ?? [];
  return isJsonList(statements) ? statements : [statements];
}

function isSameStatement(live: Json, declared: Json): boolean {
  if (!isJsonObject(live) || !isJsonObject(declared)) return false;
  const ignored = { Sid: '', ...(UNIQUE_ID.test(JSON.stringify(live.Principal ?? '')) && { Principal: '' }) };
  return canonical({ ...live, ...ignored }) === canonical({ ...declared, ...ignored });
}

/** Whether a live policy still holds anything of a declared one. */
export function sharesStatement(live: Json | undefined, declared: Json | undefined): boolean {
  return statementsIn(live).some((each) =>
    statementsIn(declared).some((other) => isSameStatement(each, other)),
  );
}

export function hasSameStatements(live: Json | undefined, declared: Json | undefined): boolean {
  return canonical(statementsIn(live)) === canonical(statementsIn(declared));
}
