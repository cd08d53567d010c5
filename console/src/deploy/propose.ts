import { QUOTAS } from '../../../src/template/limits.ts';
import { urlSuffixOf } from '../../../src/template/place.ts';
import { Refusal, type Client, type InputOf } from '../api/client.ts';
import { hashOf } from '../api/signing.ts';

type Request = Omit<InputOf<'CreateChangeSet'>, 'ChangeSetName'>;

/** Deletes a change set. A stack that was made only to hold change sets goes with its last. */
export async function withdraw(client: Client, id: string, StackName: string): Promise<'kept' | 'deleted'> {
  await client.cloudFormation('DeleteChangeSet', { ChangeSetName: id });
  const { status, changeSetCount } = await client.query('stack', { stack: StackName });
  if (status !== 'REVIEW_IN_PROGRESS' || changeSetCount > 0) return 'kept';
  await client.cloudFormation('DeleteStack', { StackName });
  return 'deleted';
}

/** Makes a change set and returns its id. One that fails is withdrawn, and its reasons are thrown. */
export async function propose(client: Client, purpose: string, request: Request): Promise<string> {
  const { Id: id = '', StackId = '' } = await client.cloudFormation('CreateChangeSet', {
    ChangeSetName: `${purpose}-${new Date().toISOString().replace(/[-:.Z]/g, '')}`,
    // The review shows every resource before anything is done, which says more than these would.
    Capabilities: ['CAPABILITY_IAM', 'CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'],
    ...request,
  });
  const { Status, StatusReason } = await client.cloudFormation('DescribeChangeSet', { ChangeSetName: id });
  if (Status !== 'FAILED') return id;
  const { findings } = await client.query('review', { id });
  await withdraw(client, id, StackId);
  const reasons = findings
    .filter(({ mode }) => mode === 'FAIL')
    .map(({ logicalId, reason }) => `${logicalId}: ${reason}`);
  throw new Error(reasons.length > 0 ? reasons.join('\n') : StatusReason);
}

/** A template that a request cannot carry goes to the bucket that `formwork deploy` uses. */
export async function templateInput(
  client: Client,
  body: string,
  isSimulated: boolean,
): Promise<Pick<Request, 'TemplateBody' | 'TemplateURL'>> {
  if (new Blob([body]).size <= QUOTAS.inlineBytes) return { TemplateBody: body };
  if (!isSimulated)
    throw new Error(
      `A template of more than ${QUOTAS.inlineBytes} bytes must be in S3. Use formwork deploy --bucket.`,
    );
  const { account, region } = client.place;
  const bucket = `/formwork-templates-${account}-${region}`;
  const path = `${bucket}/formwork/${hashOf(body)}.template`;
  const location = `<CreateBucketConfiguration><LocationConstraint>${region}</LocationConstraint></CreateBucketConfiguration>`;
  await client
    .send({ method: 'PUT', service: 's3', path: bucket, body: region === 'us-east-1' ? '' : location })
    .catch((error: unknown) => {
      if (!(error instanceof Refusal && error.code === 'BucketAlreadyOwnedByYou')) throw error;
    });
  await client.send({ method: 'PUT', service: 's3', path, body });
  return { TemplateURL: `https://s3.${region}.${urlSuffixOf(region)}${path}` };
}
