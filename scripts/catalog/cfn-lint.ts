import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dropNotes, type ResourceSchema } from '../../src/catalog/inference/schema.ts';

const VERSION = '1.51.0';
const FIRST_REGION = 'us_east_1.py';
const LOCATE = `
from importlib.metadata import distribution
package = distribution("cfn-lint")
print(package.version)
print(package.locate_file("cfnlint/data/schemas"))`;

function locateSchemas(): string {
  const [version, folder] = execFileSync('python3', ['-c', LOCATE], { encoding: 'utf8' }).split('\n');
  if (version === VERSION && folder) return folder;
  throw new Error(`Found cfn-lint ${version}. Run: python3 -m pip install cfn-lint==${VERSION}`);
}

/** Each type's schema in us-east-1, or else in the first region that has it. */
export function loadLintSchemas(): Map<string, ResourceSchema> {
  const folder = locateSchemas();
  const regions = readdirSync(join(folder, 'providers')).filter((file) => file.endsWith('.py'));
  const schemas = new Map<string, ResourceSchema>();
  for (const region of [FIRST_REGION, ...regions.toSorted()]) {
    const listing = readFileSync(join(folder, 'providers', region), 'utf8');
    for (const [, type = '', hash] of listing.matchAll(/"(\w+::\w+::\w+)":[\s(]*"(\w+)"/g)) {
      if (schemas.has(type)) continue;
      const schema = JSON.parse(
        readFileSync(join(folder, 'resources', `${hash}.json`), 'utf8'),
      ) as ResourceSchema;
      dropNotes(schema);
      schemas.set(type, schema);
    }
  }
  return schemas;
}
