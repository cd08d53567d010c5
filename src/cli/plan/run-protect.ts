import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  protectionOf,
  type DataStore,
  type Exposure,
  type Protection,
} from '../../plan/offline/protection.ts';
import { renderJson } from '../output/json.ts';
import { plain } from '../output/plain.ts';
import { loadAlone } from './input/load.ts';
import type { InputOptions } from './input/options.ts';
import { counted, where } from './output/wording.ts';
import { withTools } from './tools.ts';

export interface ProtectOptions extends InputOptions {
  readonly format: 'text' | 'json';
  readonly output?: string;
  readonly force?: boolean;
}

function exposureLine({ attribute, isWritten, suggestion }: Exposure): string {
  const problem = isWritten ? `Its ${attribute} does not keep the data.` : `It has no ${attribute}.`;
  return `    ${problem} Write ${attribute}: ${suggestion}`;
}

function storeLines({ logicalId, type, location, exposures }: DataStore): string[] {
  return [plain(`${logicalId}  ${type}  ${where(location)}`), ...exposures.map(exposureLine)];
}

function summaryOf(stores: number, exposed: number): string {
  if (stores === 0) return 'No resource is known to hold data.';
  if (exposed === 0) return 'Every data store has policies that keep its data.';
  return `${exposed} of ${counted(stores, 'data store')} ${exposed === 1 ? 'lacks' : 'lack'} a policy that keeps the data.`;
}

function renderText(
  { dataStores, stackPolicy, nestedStackPolicies, unseen }: Protection,
  output?: string,
): string {
  const exposed = dataStores.filter(({ exposures }) => exposures.length > 0);
  const setIt = `aws cloudformation set-stack-policy --stack-name NAME --stack-policy-body file://${plain(output ?? 'FILE')}`;
  const blocks = [
    summaryOf(dataStores.length, exposed.length),
    ...exposed.map((store) => storeLines(store).join('\n')),
    ...unseen.map((part) => `Not looked into: ${plain(part)}.`),
    output === undefined
      ? `This stack policy denies replacing or removing any data store. Save it with --output FILE.\n${renderJson(stackPolicy).trimEnd()}`
      : `Wrote the stack policy that denies replacing or removing any data store. Set it with:\n    ${setIt}`,
    ...Object.entries(nestedStackPolicies).map(
      ([id, policy]) => `The nested stack ${id} needs a policy of its own:\n${renderJson(policy).trimEnd()}`,
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function save(file: string, text: string, force = false): void {
  try {
    writeFileSync(file, text, { flag: force ? 'w' : 'wx' });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(
      `${file}: ${code === 'EEXIST' ? 'It exists already. Add --force to overwrite it.' : message}`,
    );
  }
}

export async function runProtect(template: string, options: ProtectOptions): Promise<void> {
  if (options.output !== undefined && resolve(options.output) === resolve(template))
    throw new Error(`${template}: That is the template. Give --output another file.`);
  const inputs = await loadAlone(template, options);
  const protection = await withTools((tools) => protectionOf(inputs, tools));
  if (options.output !== undefined) save(options.output, renderJson(protection.stackPolicy), options.force);
  process.stdout.write(
    options.format === 'json'
      ? renderJson({ formatVersion: 1, ...protection })
      : renderText(protection, options.output),
  );
}
