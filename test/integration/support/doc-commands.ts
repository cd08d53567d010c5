import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';

const PROJECT = join(import.meta.dirname, '..', '..', '..');
const DEFAULT_ADDRESS = /http:\/\/(?:127\.0\.0\.1|localhost):4566/g;
const [END_OF_BLOCK, FAILED] = ['[end of block]', '[a command failed]'];

/** A first block, for a document that calls `formwork`. */
export const AS_IF_INSTALLED = { script: 'formwork() { node dist/cli.js "$@"; }\n', claims: [] };

/** The `sh` blocks of a document. A comment that begins with `#>` is a line that the block is said to print. */
export function shellBlocksOf(document) {
  const markdown = readFileSync(join(PROJECT, document), 'utf8');
  return [...markdown.matchAll(/^```(?:sh|bash|shell)\n(.*?)^```$/gms)].map(([, script]) => ({
    script,
    claims: [...script.matchAll(/^#> (.*)$/gm)].map(([, claim]) => claim),
  }));
}

/** A proxy that hangs up. The AWS CLI ignores `AWS_ENDPOINT_URL` for a few services, and must not get past loopback. */
async function deadEnd() {
  const proxy = createServer((socket) => socket.destroy());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return `http://127.0.0.1:${proxy.address().port}`;
}

/** Nothing of the user's own AWS set-up is passed on, so that no command can reach a real account. */
function environmentFor(url, proxy) {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('AWS_'))),
    AWS_ENDPOINT_URL: url,
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_DEFAULT_REGION: 'us-east-1',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_PAGER: '',
    AWS_MAX_ATTEMPTS: '1',
    ...Object.fromEntries(
      ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'].map((name) => [name, proxy]),
    ),
    NO_PROXY: '127.0.0.1',
    no_proxy: '127.0.0.1',
  };
}

/** Runs blocks in one shell, from the project's root, with `url` for the default address. Each gains its `output`. */
export async function runBlocks(blocks, url) {
  if (spawnSync('aws', ['--version']).error) {
    throw new Error('This test needs the AWS CLI, and `aws` is not on the PATH. Try: pip install awscli');
  }
  const script = [
    `exec 2>&1; set -o pipefail; trap 'echo "${FAILED}"' ERR`,
    ...blocks.map((block) => `${block.script.replace(DEFAULT_ADDRESS, url)}echo "${END_OF_BLOCK}"`),
  ].join('\n');
  const shell = spawn('bash', ['-c', script], {
    cwd: PROJECT,
    env: environmentFor(url, await deadEnd()),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [printed] = await Promise.all([text(shell.stdout), once(shell, 'close')]);
  const outputs = printed.split(END_OF_BLOCK);
  return blocks.map((block, at) => ({ ...block, output: at < outputs.length - 1 ? outputs[at] : FAILED }));
}

const squeezed = (line) => line.trim().replace(/\s+/g, ' ');

function patternFor(claim) {
  const pieces = squeezed(claim).split('...');
  return new RegExp(`^${pieces.map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('.*')}$`);
}

/**
 * Checks that a block printed the lines that it claims, in order; `...` stands for any text. Its commands
 * must succeed, but for one for each claim that has the AWS CLI's "An error occurred".
 */
export function expectClaimsToHold({ script, claims, output }) {
  const lines = output.split('\n').map(squeezed);
  const transcript = `${script}\nprinted:\n${output}`;
  let next = 0;
  for (const claim of claims) {
    const pattern = patternFor(claim);
    next = lines.findIndex((line, at) => at >= next && pattern.test(line)) + 1;
    expect(next, `"${claim}" is missing from\n${transcript}`).toBeGreaterThan(0);
  }
  const refusals = claims.filter((claim) => claim.includes('An error occurred'));
  expect(
    lines.filter((line) => line.endsWith(FAILED)),
    transcript,
  ).toHaveLength(refusals.length);
}
