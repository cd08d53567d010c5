import type { PolicyVersion } from '@aws-sdk/client-iam';
import { partitionOf } from '../../../../template/place.ts';
import { sameValue } from '../../../../template/value.ts';
import { unlessMissing, type Aws } from '../../aws.ts';
import type { Change } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { allPages, documentIn, documentText, pick, type Document } from '../shape/values.ts';
import { NO_SUCH_ENTITY, passesInIam, policyIn } from './common.ts';
import { HOLDER_KINDS, holdersIn, namesOf, type Holder, type Holders } from './holders.ts';

interface ManagedPolicy extends Holders {
  ManagedPolicyName: string;
  PolicyDocument: Document;
  Description?: string;
  Path?: string;
}

const MOST_VERSIONS = 5;

/** Oldest first. */
async function spareVersions(aws: Aws, PolicyArn: string): Promise<PolicyVersion[]> {
  const versions = await allPages(async (Marker) => {
    const page = await aws.iam('ListPolicyVersions', { PolicyArn, Marker });
    return [page.Versions, page.Marker];
  });
  const numberOf = ({ VersionId = '' }: PolicyVersion): number => Number.parseInt(VersionId.slice(1));
  return versions.filter((each) => !each.IsDefaultVersion).sort((a, b) => numberOf(a) - numberOf(b));
}

function liveHolders(aws: Aws, PolicyArn: string): Promise<Holder[]> {
  return allPages(async (Marker) => {
    const page = await aws.iam('ListEntitiesForPolicy', {
      PolicyArn,
      PolicyUsageFilter: 'PermissionsPolicy',
      Marker,
    });
    const holders = holdersIn(aws, {
      Roles: page.PolicyRoles?.map(({ RoleName = '' }) => RoleName),
      Users: page.PolicyUsers?.map(({ UserName = '' }) => UserName),
      Groups: page.PolicyGroups?.map(({ GroupName = '' }) => GroupName),
    });
    return [holders, page.Marker];
  });
}

async function liveDocument(aws: Aws, PolicyArn: string): Promise<ReturnType<typeof policyIn>> {
  const { Policy } = await aws.iam('GetPolicy', { PolicyArn });
  const version = await aws.iam('GetPolicyVersion', { PolicyArn, VersionId: Policy?.DefaultVersionId });
  return policyIn(version.PolicyVersion?.Document);
}

async function applyDocument({
  aws,
  id: PolicyArn,
  properties,
  rollingBack,
}: Change<ManagedPolicy>): Promise<void> {
  const PolicyDocument = documentText(properties.PolicyDocument);
  // A repeat would push one more old version out. But in a rollback, IAM may not yet show the version to be undone.
  if (!rollingBack && sameValue(await liveDocument(aws, PolicyArn), documentIn(PolicyDocument))) return;
  const spare = await spareVersions(aws, PolicyArn);
  if (spare.length + 1 >= MOST_VERSIONS) {
    await aws.iam('DeletePolicyVersion', { PolicyArn, VersionId: spare[0]?.VersionId });
  }
  await aws.iam('CreatePolicyVersion', { PolicyArn, PolicyDocument, SetAsDefault: true });
}

export const managedPolicy = define<ManagedPolicy>({
  applies: ['ManagedPolicyName', 'Path', 'Description'],
  missing: [NO_SUCH_ENTITY],
  recovery: {
    by: 'name',
    id: ({ place, properties: { Path = '/', ManagedPolicyName } }) =>
      `arn:${partitionOf(place.region)}:iam::${place.account}:policy${Path}${ManagedPolicyName}`,
  },
  passes: passesInIam,

  async create({ aws, properties }) {
    const { Policy } = await aws.iam('CreatePolicy', {
      ...pick(properties, ['Path', 'Description']),
      PolicyName: properties.ManagedPolicyName,
      PolicyDocument: documentText(properties.PolicyDocument),
    });
    return Policy?.Arn;
  },

  async describe({ aws, id }) {
    const { Policy: live } = await aws.iam('GetPolicy', { PolicyArn: id });
    if (!live) return undefined;
    return {
      properties: { ManagedPolicyName: live.PolicyName, ...pick(live, ['Path', 'Description']) },
      attributes: {
        PolicyArn: id,
        ...pick(live, ['PolicyId', 'DefaultVersionId', 'IsAttachable', 'CreateDate', 'UpdateDate']),
        ...pick(live, ['AttachmentCount', 'PermissionsBoundaryUsageCount']),
      },
    };
  },

  settings: [
    {
      properties: ['PolicyDocument'],
      inCreate: true,
      apply: applyDocument,
      read: async ({ aws, id }) => ({ PolicyDocument: await liveDocument(aws, id) }),
    },
    {
      properties: HOLDER_KINDS,
      async apply({ aws, id: PolicyArn, properties, previous }) {
        for (const holder of holdersIn(aws, properties)) await holder.attach({ PolicyArn });
        for (const holder of holdersIn(aws, previous, properties)) {
          await unlessMissing(holder.detach({ PolicyArn }));
        }
      },
      read: async ({ aws, id }) => ({ ...namesOf(await liveHolders(aws, id)) }),
    },
  ],

  async delete({ aws, id: PolicyArn, declared }) {
    // Holders that the template does not name keep the policy, and IAM then refuses to delete it.
    for (const holder of holdersIn(aws, declared)) await unlessMissing(holder.detach({ PolicyArn }));
    for (const { VersionId } of await spareVersions(aws, PolicyArn)) {
      await unlessMissing(aws.iam('DeletePolicyVersion', { PolicyArn, VersionId }));
    }
    await aws.iam('DeletePolicy', { PolicyArn });
  },

  async list({ aws }, Marker) {
    const page = await aws.iam('ListPolicies', { Scope: 'Local', Marker });
    return { ids: (page.Policies ?? []).map(({ Arn }) => Arn), nextToken: page.Marker };
  },
});
