import type { STS } from '@aws-sdk/client-sts';
import type { ServerTarget } from './target.ts';

const ADVICE =
  'This server deploys to an outside cloud, so templates must be uploaded to that cloud. Name it in AWS_ENDPOINT_URL, and the server with --endpoint-url. If the cloud is AWS, upload them with "aws cloudformation package".';

/** Where S3 and STS are: at the server, unless that deploys to an outside cloud and so refuses them. */
export async function cloudEndpointOf(target: ServerTarget, stsAtServer: STS): Promise<string> {
  try {
    await stsAtServer.getCallerIdentity({});
    return target.endpoint;
  } catch (error) {
    if ((error as Error).name !== 'NotSupported') throw error;
    if (target.otherEndpoint === undefined) throw new Error(ADVICE, { cause: error });
    return target.otherEndpoint;
  }
}
