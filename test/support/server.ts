import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { onTestFinished } from 'vitest';
import { startServer } from '../../src/cli/server/start.ts';
import { temporaryFolder } from './folder.ts';

export const WRITER = { accessKeyId: 'WRITERKEY', secretAccessKey: 'writer/secret+1' };
export const READER = { accessKeyId: 'READERKEY', secretAccessKey: 'reader/secret+2' };

export function keysFile(...others) {
  const file = join(temporaryFolder(), 'keys.json');
  const keys = [
    { name: 'deployer', access: 'write', ...WRITER },
    { name: 'viewer', access: 'read', ...READER },
  ];
  writeFileSync(file, JSON.stringify([...keys, ...others]));
  return file;
}

/** A real server on a free loopback port, with SDK clients for it and a record of its log. */
export async function serve(options = {}) {
  const logged = [];
  const server = await startServer({
    port: 0,
    memory: options.dataDir === undefined,
    log: (line) => logged.push(line),
    ...options,
  });
  onTestFinished(() => server.close());
  const client = (Client, credentials = WRITER, settings = {}) =>
    new Client({
      endpoint: server.url,
      region: 'us-east-1',
      credentials: { ...credentials },
      forcePathStyle: true,
      maxAttempts: 1,
      ...settings,
    });
  const cfn = client(CloudFormation);
  return {
    server,
    logged,
    client,
    cfn,
    statusOf: async (StackName = 'app') => (await cfn.describeStacks({ StackName })).Stacks[0].StackStatus,

    /** Signs a request with the SDK's own signer, and returns it unsent. */
    async signed(path, { method = 'GET', query = {}, credentials = WRITER, headers = {} } = {}) {
      const signer = await client(CloudFormation, credentials).config.signer();
      const request = { method, path, query, headers: { host: new URL(server.url).host, ...headers } };
      const url = `${server.url}${path}?${new URLSearchParams(query)}`;
      return new Request(url, { method, headers: (await signer.sign(request)).headers });
    },
  };
}
