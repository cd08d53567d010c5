import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { onTestFinished, vi } from 'vitest';
import { connect } from '../../src/cli/client/connect.ts';
import { addDaily } from '../../src/cli/commands/daily.ts';
import { addEstate } from '../../src/cli/commands/estate.ts';
import { startServer } from '../../src/cli/server/start.ts';
import { temporaryFolder } from '../support/folder.ts';

/** Runs a command line in this process, with no terminal, as `main.ts` would. */
async function run(args) {
  const result = { status: 0, out: '', err: '' };
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((result.out += String(text)))),
    vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((result.err += String(text)))),
    vi.spyOn(console, 'error').mockImplementation((text) => void (result.err += `${text}\n`)),
  ];
  const program = new Command('formwork').exitOverride();
  addDaily(program);
  addEstate(program);
  try {
    await program.parseAsync(args, { from: 'user' });
    result.status = Number(process.exitCode);
  } catch (error) {
    result.err += error.message;
    result.status = error.exitCode ?? 1;
  }
  process.exitCode = undefined;
  for (const spy of spies) spy.mockRestore();
  return result;
}

/** A server of its own, a folder, and the commands pointed at both. */
export async function shell(serverOptions = {}) {
  const server = await startServer({ port: 0, memory: true, ...serverOptions });
  const folder = temporaryFolder();
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await server.close();
  });
  for (const name of Object.keys(process.env).filter((each) => each.startsWith('AWS_')))
    vi.stubEnv(name, undefined);
  vi.stubEnv('AWS_CONFIG_FILE', join(folder, 'no-config'));
  vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', join(folder, 'no-credentials'));
  vi.stubEnv('AWS_ENDPOINT_URL', server.url);
  const client = await connect({});

  const file = (name, content) => {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
    return join(folder, name);
  };
  const formwork = (...args) => run(args);
  return {
    url: server.url,
    client,
    file,
    formwork,
    deploy: (content, ...args) => formwork('deploy', file('app.json', content), '--stack', 'app', ...args),
    json: async (...args) => JSON.parse((await formwork(...args, '--format', 'json')).out),
    stack: async (StackName = 'app') => (await client.cloudFormation.describeStacks({ StackName })).Stacks[0],
  };
}

/** A function that puts a template in the server's S3, and gives its URL. */
export async function publishing(client) {
  const s3 = await client.s3();
  await s3.createBucket({ Bucket: 'published' });
  return async (Key, body) => {
    await s3.putObject({ Bucket: 'published', Key, Body: JSON.stringify(body) });
    return `https://published.s3.amazonaws.com/${Key}`;
  };
}
