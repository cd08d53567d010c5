import type { AlarmState, SecretReference, StoredParameter } from '../../model/cloud.ts';
import type { ResourceAddress } from '../../model/provider.ts';
import { unlessMissing, type Aws } from './aws.ts';
import { Unanswered } from './back-off.ts';

/** More than any template may be, so that whoever reads one can tell that it is too large. */
const MOST_BYTES_READ = 16 * 1024 * 1024;

export async function readParameter(
  aws: Aws,
  name: string,
  version?: number,
): Promise<StoredParameter | undefined> {
  const Name = version === undefined ? name : `${name}:${version}`;
  const found = (await unlessMissing(aws.ssm('GetParameter', { Name, WithDecryption: true })))?.Parameter;
  return found && { type: found.Type ?? 'String', value: found.Value ?? '', version: found.Version ?? 1 };
}

export async function readObject(
  aws: Aws,
  Bucket: string,
  Key: string,
  VersionId?: string,
): Promise<Uint8Array | undefined> {
  const object = await unlessMissing(aws.s3('GetObject', { Bucket, Key, VersionId }));
  if (!object?.Body) return undefined;
  const chunks: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const chunk of object.Body as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MOST_BYTES_READ) break;
    }
  } catch (error) {
    throw new Unanswered(`The download was cut off: ${(error as Error).message}`);
  }
  return Buffer.concat(chunks);
}

export async function readSecret(aws: Aws, reference: SecretReference): Promise<string | undefined> {
  const { secretId: SecretId, versionStage: VersionStage, versionId: VersionId } = reference;
  return (await unlessMissing(aws.secrets('GetSecretValue', { SecretId, VersionStage, VersionId })))
    ?.SecretString;
}

export async function alarmState(aws: Aws, arn: string): Promise<AlarmState | undefined> {
  const name = /^arn:[\w-]+:cloudwatch:[\w-]+:\d+:alarm:(.+)$/.exec(arn)?.[1];
  if (name === undefined) return undefined;
  // To ask for composite alarms takes a permission on every alarm, which a metric alarm must not need.
  for (const type of ['MetricAlarm', 'CompositeAlarm'] as const) {
    const reply = await aws.cloudwatch('DescribeAlarms', { AlarmNames: [name], AlarmTypes: [type] });
    const alarm = reply[`${type}s`]?.find(({ AlarmArn }) => AlarmArn === arn);
    if (alarm) return alarm.StateValue;
  }
  return undefined;
}

export async function holdsContent(aws: Aws, { type, identifier }: ResourceAddress): Promise<boolean> {
  if (type === 'AWS::S3::Bucket') {
    const page = await unlessMissing(aws.s3('ListObjectVersions', { Bucket: identifier, MaxKeys: 1 }));
    return Boolean(page?.Versions?.length || page?.DeleteMarkers?.length);
  }
  if (type !== 'AWS::ECR::Repository') return false;
  // Archived images are otherwise left out.
  const input = { repositoryName: identifier, maxResults: 1, filter: { imageStatus: 'ANY' } } as const;
  const page = await unlessMissing(aws.ecr('ListImages', input));
  return Boolean(page?.imageIds?.length);
}
