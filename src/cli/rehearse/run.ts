import { awsCatalog } from '../../catalog/catalog.ts';
import type { Catalog } from '../../catalog/facts.ts';
import { rehearseUpdate } from '../../features/rehearsal/rehearse.ts';
import type { Rehearsal } from '../../features/rehearsal/report.ts';
import type { PlanInputs } from '../../plan/offline/inputs.ts';
import { serverlessTranslator } from '../../providers/serverless/translator.ts';

export interface Manner {
  readonly outside: ReadonlyMap<string, string>;
  readonly everyStep: boolean;
}

/** What a server has told of the stack's imports and stored parameters. */
function knownOutside({ before, exports = new Map<string, string>() }: PlanInputs): [string, string][] {
  const deployed = before?.source.deployed;
  const stored = [...(deployed?.resolved ?? [])].map(([key, value]): [string, string] => [
    deployed?.parameters.get(key) ?? key,
    value,
  ]);
  return [...exports, ...stored];
}

/** The update reads the stack's stored parameters again, and they may hold something else by now. */
async function storedNow({ before, storedParameter }: PlanInputs): Promise<[string, string][]> {
  const deployed = before?.source.deployed;
  const found: [string, string][] = [];
  for (const key of deployed?.resolved.keys() ?? []) {
    const name = deployed?.parameters.get(key) ?? key;
    const value = await storedParameter?.(name);
    if (value !== undefined) found.push([name, value]);
  }
  return found;
}

export async function rehearsalOf(inputs: PlanInputs, { outside, everyStep }: Manner): Promise<Rehearsal> {
  const { before, after, stackPolicy, region, stackName = 'rehearsal', account = '123456789012' } = inputs;
  if (!before)
    throw new Error(`The stack ${stackName} has never been deployed, so there is no update to rehearse.`);
  const caller = { account, region, accessKeyId: account };
  const script = {
    before,
    after,
    stackPolicy,
    stackName,
    caller,
    everyStep,
    outside: new Map([...knownOutside(inputs), ...outside]),
    outsideAtUpdate: new Map([...(await storedNow(inputs)), ...outside]),
  };
  const catalog: Catalog = (type) =>
    awsCatalog(type) ?? after.types?.catalog(type) ?? before.types?.catalog(type);
  const serverless = serverlessTranslator();
  try {
    return await rehearseUpdate(script, catalog, serverless);
  } finally {
    await serverless.close();
  }
}
