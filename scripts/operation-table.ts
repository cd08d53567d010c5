/** Writes docs/operations.md from the API's model, the server's own list of operations, and the known differences. */
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { READS } from '../src/api/access/permit.ts';
import { OPERATIONS } from '../src/api/cloudformation.ts';
import type { ServiceShapes } from '../src/api/shapes.ts';
import { AREAS, DIFFERENCES, EVERYWHERE, NOT_SUPPORTED } from './operation-notes.ts';

export const TABLE_FILE = fileURLToPath(new URL('../docs/operations.md', import.meta.url));

function operationNames(): string[] {
  const text = readFileSync(new URL('../data/api/cloudformation.json', import.meta.url), 'utf8');
  return Object.keys((JSON.parse(text) as ServiceShapes).operations).toSorted();
}

function rowFor(name: string): string {
  if (!Object.hasOwn(OPERATIONS, name))
    return `| \`${name}\` | | **Not supported.** ${NOT_SUPPORTED[name] ?? ''} |`;
  return `| \`${name}\` | ${READS.has(name) ? 'read' : 'write'} | ${DIFFERENCES[name] ?? ''} |`.replace(
    '|  |',
    '| |',
  );
}

export function operationTable(): string {
  const names = operationNames();
  const served = names.filter((name) => Object.hasOwn(OPERATIONS, name)).length;
  const sections = AREAS.map((area) => {
    const rows = names
      .filter((name) => AREAS.findLast(({ names: pattern }) => pattern.test(name)) === area)
      .map(rowFor);
    return [
      `## ${area.title}`,
      '',
      area.text,
      '',
      '| Operation | Key | Differences |',
      '|---|---|---|',
      ...rows,
    ].join('\n');
  });
  const head = `# Operations

Formwork serves ${served} of CloudFormation's ${names.length} operations. The other ${names.length - served} have no meaning outside AWS, and answer \`NotSupported\`.
\`npm run operation-table\` writes this page from the code.

The differences are those known from AWS's documentation and from answers that others recorded. **Nothing has run against
live AWS**, so an empty cell does not promise that there is none. *Key* is the access that [a key](shared-server.md) needs.

## Everywhere

${EVERYWHERE}`;
  return `${[head, ...sections].join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(TABLE_FILE, operationTable());
