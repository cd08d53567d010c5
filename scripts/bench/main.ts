/** Usage: `npm run bench`, or `npm run bench -- server plan` for some parts. The peer, moto, must be on the PATH. */
import { execFileSync } from 'node:child_process';
import { benchCluster } from './cluster.ts';
import { benchConsole } from './console.ts';
import { benchRehearse } from './rehearse.ts';
import { benchScaling } from './scaling.ts';
import { benchServer } from './server.ts';
import { CLI } from './servers.ts';
import { benchStackSets } from './stack-sets.ts';

async function benchPlan(): Promise<void> {
  console.log("\nA plan, and the CDK's diff library");
  execFileSync(process.execPath, [...process.execArgv, 'scripts/bench/plan.ts', CLI], { stdio: 'inherit' });
}

const PARTS = new Map([
  ['server', benchServer],
  ['scaling', benchScaling],
  ['stack-sets', benchStackSets],
  ['cluster', benchCluster],
  ['console', benchConsole],
  ['rehearse', benchRehearse],
  ['plan', benchPlan],
]);

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : PARTS.keys()) {
  const part = PARTS.get(name);
  if (!part) throw new Error(`There is no benchmark ${name}. Choose from: ${[...PARTS.keys()].join(', ')}.`);
  await part();
}
