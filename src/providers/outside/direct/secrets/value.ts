import { jsonIn } from '../../../../catalog/schema/text.ts';
import { isJsonObject } from '../../../../template/json.ts';
import { CallError, unlessMissing, type Aws } from '../../aws.ts';
import type { Change, Setting } from '../shape/definition.ts';
import { pick } from '../shape/values.ts';
import { details, type Secret } from './model.ts';

/** By version id: what was current before the stack's updates, and what they write. */
type Versions = { readonly found: string | null; readonly written: readonly string[] };

function invalid(message: string): CallError {
  return new CallError('InvalidRequest', message);
}

export async function valueOf(
  aws: Aws,
  { SecretString, GenerateSecretString }: Secret,
): Promise<string | undefined> {
  if (!GenerateSecretString) return SecretString;
  if (SecretString !== undefined)
    throw invalid('Give either SecretString or GenerateSecretString, not both.');
  const { SecretStringTemplate, GenerateStringKey, ...rules } = GenerateSecretString;
  if ((SecretStringTemplate === undefined) !== (GenerateStringKey === undefined))
    throw invalid('SecretStringTemplate and GenerateStringKey must be given together.');
  const template = jsonIn(SecretStringTemplate ?? '{}');
  if (!isJsonObject(template)) throw invalid('SecretStringTemplate must be a JSON object.');
  const { RandomPassword } = await aws.secrets('GetRandomPassword', rules);
  return GenerateStringKey === undefined
    ? RandomPassword
    : JSON.stringify({ ...template, [GenerateStringKey]: RandomPassword });
}

async function currentVersion(aws: Aws, id: string): Promise<string | undefined> {
  const { VersionIdsToStages = {} } = await details(aws, id);
  return Object.entries(VersionIdsToStages).find(([, stages]) => stages.includes('AWSCURRENT'))?.[0];
}

/** The template's old value may be long out of date, and a generated one cannot be drawn again. */
async function restore({ aws, id: SecretId, noted, token }: Change<Secret>): Promise<void> {
  const { found, written = [] } = (noted ?? {}) as Partial<Versions>;
  const current = await currentVersion(aws, SecretId);
  if (!found || current === undefined || !written.includes(current)) return;
  // Emulators take the latest version for the current one, so the label is moved only for who may not read the value.
  const reading = aws.secrets('GetSecretValue', { SecretId, VersionId: found });
  const former = await unlessMissing(reading, 'AccessDeniedException', 'DecryptionFailure');
  if (former) {
    const value = pick(former, ['SecretString', 'SecretBinary']);
    await aws.secrets('PutSecretValue', { SecretId, ...value, ClientRequestToken: token });
    return;
  }
  await aws.secrets('UpdateSecretVersionStage', {
    SecretId,
    VersionStage: 'AWSCURRENT',
    MoveToVersionId: found,
    RemoveFromVersionId: current,
  });
}

export const secretValue: Setting<Secret> = {
  properties: ['SecretString', 'GenerateSecretString'],
  inCreate: true,
  async note({ aws, id, token, noted }): Promise<Versions> {
    const earlier = (noted as Versions | undefined) ?? {
      found: (await currentVersion(aws, id)) ?? null,
      written: [],
    };
    return { ...earlier, written: [...earlier.written, token] };
  },
  async apply(change) {
    const { aws, id: SecretId, properties, token } = change;
    if (change.hasNotes) return restore(change);
    // The token becomes the version's id, so a repeat does not draw a second password.
    if ((await details(aws, SecretId)).VersionIdsToStages?.[token]) return undefined;
    const SecretString = await valueOf(aws, properties);
    if (SecretString === undefined) return undefined;
    const put = aws.secrets('PutSecretValue', { SecretId, SecretString, ClientRequestToken: token });
    await unlessMissing(put, 'ResourceExistsException');
    // It is done once the version shows, or a rollback could miss it.
    return 'again';
  },
};
