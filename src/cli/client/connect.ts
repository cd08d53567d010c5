import type { CloudFormation } from '@aws-sdk/client-cloudformation';
import type { S3 } from '@aws-sdk/client-s3';
import type { STS } from '@aws-sdk/client-sts';
import { cloudEndpointOf } from './cloud-endpoint.ts';
import { explainFailure } from './failures.ts';
import type { ClientOptions } from './options.ts';
import { chooseTarget, type Keys, type Target } from './target.ts';

export interface Client {
  readonly target: Target;
  readonly cloudFormation: CloudFormation;
  s3(): Promise<S3>;
  sts(): Promise<STS>;
}

interface SdkConfig {
  readonly region: string;
  readonly endpoint?: string;
  readonly profile?: string;
  readonly credentials?: Keys;
  readonly defaultsMode?: 'standard';
  readonly useFipsEndpoint?: boolean;
  readonly useDualstackEndpoint?: boolean;
  readonly ignoreConfiguredEndpointUrls: boolean;
  readonly maxAttempts: number;
  readonly requestHandler: { readonly connectionTimeout: number; readonly socketTimeout: number };
}

function sdkConfig(target: Target, endpoint: string | undefined): SdkConfig {
  const common = {
    region: target.region,
    endpoint,
    ignoreConfiguredEndpointUrls: true,
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
  };
  if (target.kind === 'aws') return { ...common, profile: target.profile, maxAttempts: 8 };
  return {
    ...common,
    credentials: { ...target.keys },
    // The mode `auto`, which a config file may set, asks the instance metadata service.
    defaultsMode: 'standard',
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    maxAttempts: 3,
  };
}

async function otherServicesOf(target: Target): Promise<SdkConfig> {
  // At AWS, an endpoint is CloudFormation's alone.
  if (target.kind === 'aws') return sdkConfig(target, undefined);
  const { STS } = await import('@aws-sdk/client-sts');
  return sdkConfig(target, await cloudEndpointOf(target, new STS(sdkConfig(target, target.endpoint))));
}

async function findTarget(options: ClientOptions): Promise<Target> {
  const { parseKnownFiles } = await import('@smithy/core/config');
  const profiles = new Map(Object.entries(await parseKnownFiles({ ignoreCache: true })));
  return chooseTarget(options, { env: process.env, profiles });
}

/** Makes no request. The SDK is loaded here, so that commands which need no server never pay for it. */
export async function connect(options: ClientOptions): Promise<Client> {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const target = await findTarget(options);
  const { CloudFormation } = await import('@aws-sdk/client-cloudformation');
  const cloudFormation = new CloudFormation(sdkConfig(target, target.endpoint));
  cloudFormation.middlewareStack.add(
    (next) => (call) => next(call).catch((error: unknown) => Promise.reject(explainFailure(error, target))),
    { step: 'initialize' },
  );

  let others: Promise<SdkConfig> | undefined;
  const configForOthers = (): Promise<SdkConfig> => (others ??= otherServicesOf(target));
  return {
    target,
    cloudFormation,
    async s3() {
      const { S3 } = await import('@aws-sdk/client-s3');
      return new S3({ ...(await configForOthers()), forcePathStyle: target.kind === 'server' });
    },
    async sts() {
      const { STS } = await import('@aws-sdk/client-sts');
      return new STS(await configForOthers());
    },
  };
}
