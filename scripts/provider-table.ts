/** Writes docs/providers.md from the direct providers themselves. */
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { awsCatalog } from '../src/catalog/catalog.ts';
import { directProviders } from '../src/providers/outside/direct/index.ts';
import { isJsonObject } from '../src/template/json.ts';

export const TABLE_FILE = fileURLToPath(new URL('../docs/providers.md', import.meta.url));

const HEAD = `# Providers on an outside cloud

Who makes each type with [\`--cloud aws\` or \`--cloud URL\`](real-cloud.md). **None has run against live AWS.**
\`npm run provider-table\` writes this page from the code.

A resource that has a property from the last column goes through Cloud Control instead of its direct provider.

| Type | Provider | Properties that need Cloud Control |
|---|---|---|`;

const FOOT = `| \`Custom::*\`, \`AWS::CloudFormation::CustomResource\` | Its function or topic in the cloud | |
| Nested stacks, stack sets, wait conditions and their handles, \`AWS::CDK::Metadata\` | Formwork itself | |
| \`GuardHook\` and \`LambdaHook\` | [Formwork itself](rules-and-hooks.md) | |
| The registry's own types, such as \`ResourceVersion\` | [Formwork itself](extending.md#packages) | |
| Private types | Cloud Control, where [the type is registered](extending.md#resource-types) in the cloud too | |
| Every other type in [the catalogue](catalog.md) | Cloud Control, where the cloud supports the type | |
`;

async function rowFor(type: string): Promise<string> {
  const [direct, facts] = [await directProviders.get(type)?.(), awsCatalog(type)];
  if (!direct || !facts) throw new Error(`${type} has no direct provider, or is not in the catalogue.`);
  const { properties } = facts.schema;
  const everything = Object.keys(isJsonObject(properties) ? properties : {}).map((name) => [name, true]);
  const unapplied = [...direct.cannotApply(Object.fromEntries(everything)), ...direct.except];
  const names = [...new Set(unapplied)].toSorted().map((name) => `\`${name}\``);
  return `| \`${type}\` | Direct | ${names.join(', ') || 'None'} |`;
}

export async function providerTable(): Promise<string> {
  const rows = await Promise.all([...directProviders.keys()].toSorted().map(rowFor));
  return [HEAD, ...rows, FOOT].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(TABLE_FILE, await providerTable());
