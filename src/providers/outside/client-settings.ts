import type { Service } from './services.ts';

/** What keeps every call at one URL, whatever the environment and the profile say. */
function pinnedTo(endpoint: string): object {
  return {
    endpoint,
    disableHostPrefix: true,
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    // The mode `auto` asks the instance metadata service for its region.
    defaultsMode: 'legacy',
  };
}

/** The settings of a service's client. Without an endpoint, the cloud is AWS. */
export function clientSettings(service: Service, region: string, endpoint: string | undefined): object {
  const s3 = {
    forcePathStyle: endpoint !== undefined,
    followRegionRedirects: endpoint === undefined,
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  };
  return {
    region,
    // `withBackOff` does the retrying.
    maxAttempts: 1,
    // A shell's AWS_ENDPOINT_URL is likely to name this very server.
    ignoreConfiguredEndpointUrls: true,
    ...(endpoint !== undefined && pinnedTo(endpoint)),
    ...(service === 's3' && s3),
    ...(service === 'sqs' && { useQueueUrlAsEndpoint: false }),
  };
}
