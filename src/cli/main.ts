#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addDaily } from './commands/daily.ts';
import { addEstate } from './commands/estate.ts';
import { addPlanning } from './commands/planning.ts';
import { addServe } from './commands/serve.ts';
import { addGraph } from './commands/graph.ts';
import { addLint } from './commands/lint.ts';
import { plain } from './output/plain.ts';

const program = new Command('formwork').description(manifest.description).version(manifest.version);

addServe(program);
addPlanning(program);
addGraph(program);
addLint(program);
addDaily(program);
addEstate(program);

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  // It may quote a template.
  console.error(`formwork: ${message.split('\n').map(plain).join('\n')}`);
  process.exitCode = 1;
}
