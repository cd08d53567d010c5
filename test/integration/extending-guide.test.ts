import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../src/index.ts';
import { AS_IF_INSTALLED, expectClaimsToHold, runBlocks, shellBlocksOf } from './support/doc-commands.ts';

test("the guide's commands print what it says they do", async () => {
  const server = await startServer({ port: 0, memory: true, runFunctions: true });
  onTestFinished(() => server.close());

  const blocks = await runBlocks([AS_IF_INSTALLED, ...shellBlocksOf('docs/extending.md')], server.url);

  expect(blocks.flatMap(({ claims }) => claims)).not.toEqual([]);
  for (const block of blocks) expectClaimsToHold(block);
});
