import type { Target } from './target.ts';

const UNREACHABLE = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH', 'ETIMEDOUT'];

export function noServerAt(endpoint: string): Error {
  return new Error(
    `No server answers at ${endpoint}.\n` +
      'Start one with "formwork serve", name another with --endpoint-url, or reach AWS with --aws.',
  );
}

function notCloudFormation(endpoint: string): Error {
  return new Error(`What answers at ${endpoint} does not speak CloudFormation's API. Check --endpoint-url.`);
}

/** Rewords failures to get an answer at all. A refusal by the API stays the SDK's own error. */
export function explainFailure(error: unknown, target: Target): unknown {
  if (!(error instanceof Error)) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  const isUnreachable = UNREACHABLE.includes(code) || error.name === 'TimeoutError';
  if (target.kind === 'aws') {
    if (isUnreachable) return new Error(`AWS cannot be reached in ${target.region}: ${error.message}`);
    if (error.name !== 'CredentialsProviderError') return error;
    return new Error(`No AWS credentials were found. Give --profile, or sign in. (${error.message})`);
  }
  if (isUnreachable) return noServerAt(target.endpoint);
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return new Error(
      `${target.endpoint}: ${error.message}. To trust a certificate of your own, set NODE_EXTRA_CA_CERTS=FILE.`,
    );
  const isGarbled = error.name === 'Unknown' || error.message.includes('Deserialization error');
  return isGarbled ? notCloudFormation(target.endpoint) : error;
}
