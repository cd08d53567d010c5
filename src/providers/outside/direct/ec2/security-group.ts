import type { SecurityGroup as LiveGroup } from '@aws-sdk/client-ec2';
import type { Json } from '../../../../template/json.ts';
import { failureCode, isCloudError, unlessMissing, type Aws } from '../../aws.ts';
import type { Change, Existing, Setting } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { unlessEmpty } from '../shape/values.ts';
import { ec2Tags, filters, foundThrough, passesWithInterfaces, tagged, type Pager } from './common.ts';
import {
  checkPeer,
  isSameRule,
  keyOf,
  permissionOf,
  rulesIn,
  type Direction,
  type Rule,
} from './security-group-rules.ts';

interface SecurityGroup {
  GroupName: string;
  GroupDescription: string;
  VpcId?: string;
  SecurityGroupIngress?: Rule[];
  SecurityGroupEgress?: Rule[];
}

const ALL_IPV4: Rule = { IpProtocol: '-1', CidrIp: '0.0.0.0/0' };
const ALL_IPV6: Rule = { IpProtocol: '-1', CidrIpv6: '::/0' };
const OPEN_EGRESS = [ALL_IPV4, ALL_IPV6];

async function liveGroup(aws: Aws, id: string): Promise<LiveGroup | undefined> {
  return (await aws.ec2('DescribeSecurityGroups', { GroupIds: [id] })).SecurityGroups?.[0];
}

function liveRules({ found }: Existing<SecurityGroup>, direction: Direction): Rule[] {
  return (found.properties[`SecurityGroup${direction}`] as Rule[] | undefined) ?? [];
}

/** A rule may name another group, but EC2 shows only its id. */
function withGroupIds({ aws, found }: Existing<SecurityGroup>, rules: Rule[] = []): Promise<Rule[]> {
  const resolved = rules.map(async (rule) => {
    const name = rule.SourceSecurityGroupName;
    if (!name || rule.SourceSecurityGroupId) return rule;
    const search = filters({ 'vpc-id': found.properties.VpcId as string, 'group-name': name });
    const { SecurityGroups } = await aws.ec2('DescribeSecurityGroups', search);
    return { ...rule, SourceSecurityGroupId: SecurityGroups?.[0]?.GroupId };
  });
  return Promise.all(resolved);
}

async function defaultEgress({ aws, found }: Existing<SecurityGroup>): Promise<Rule[]> {
  const { Vpcs } = await aws.ec2('DescribeVpcs', { VpcIds: [found.properties.VpcId as string] });
  const blocks = Vpcs?.[0]?.Ipv6CidrBlockAssociationSet ?? [];
  const hasIpv6 = blocks.some((each) => each.Ipv6CidrBlockState?.State === 'associated');
  return hasIpv6 ? OPEN_EGRESS : [ALL_IPV4];
}

/** Which of the default rules an update finds. */
async function noteOpenEgress(change: Change<SecurityGroup>): Promise<Json> {
  const live = liveRules(change, 'Egress').map(keyOf);
  return change.noted ?? OPEN_EGRESS.map(keyOf).filter((key) => live.includes(key));
}

/** A group that loses its last egress rule lets nothing out, as on AWS. Only a rollback opens it again. */
async function egressWithoutRules(change: Change<SecurityGroup>): Promise<Rule[]> {
  const { rollingBack, hasNotes, noted = [] } = change;
  if (!rollingBack) return [];
  if (!hasNotes) return defaultEgress(change);
  return OPEN_EGRESS.filter((rule) => (noted as string[]).includes(keyOf(rule)));
}

/** EC2 does not have the rule, or never could have: it may be the very one that failed the update. */
function ignoreRefusedRule(error: unknown): void {
  if (!isCloudError(error) || !['NotFound', 'InvalidRequest'].includes(failureCode(error))) throw error;
}

function outside(rules: readonly Rule[], others: readonly Rule[]): Rule[] {
  return rules.filter((rule) => !others.some((each) => keyOf(each) === keyOf(rule)));
}

/** Rules that the template never had stay: other resources, such as a SecurityGroupIngress, own them. */
async function applyRules(change: Change<SecurityGroup>, direction: Direction): Promise<void> {
  const { aws, id: GroupId, properties, previous } = change;
  let wanted = await withGroupIds(change, properties[`SecurityGroup${direction}`]);
  let former = await withGroupIds(change, previous[`SecurityGroup${direction}`]);
  if (wanted.length + former.length === 0) return;
  for (const rule of wanted) checkPeer(rule, direction);
  if (direction === 'Egress' && former.length === 0) former = OPEN_EGRESS;
  if (direction === 'Egress' && wanted.length === 0) wanted = await egressWithoutRules(change);

  const send = (verb: 'Revoke' | 'Authorize', rules: Rule[]): Promise<unknown> =>
    aws.ec2(`${verb}SecurityGroup${direction}`, { GroupId, IpPermissions: rules.map(permissionOf) });
  const live = liveRules(change, direction);
  const ours = new Set([...former, ...wanted].map(keyOf));
  const distinct = [...new Map(wanted.map((rule) => [keyOf(rule), rule])).values()];
  const leaving = live.filter(
    (rule) => ours.has(keyOf(rule)) && !distinct.some((each) => isSameRule(each, rule)),
  );
  const coming = distinct.filter((rule) => !live.some((each) => isSameRule(each, rule)));
  if (leaving.length > 0) await send('Revoke', leaving);
  if (coming.length > 0) await send('Authorize', coming);
  if (!change.rollingBack) return;

  // The look may be older than the update that is being undone, and must not leave a port open or shut.
  for (const rule of outside(former, [...distinct, ...live]))
    await send('Revoke', [rule]).catch(ignoreRefusedRule);
  for (const rule of outside(distinct, [...former, ...coming]))
    await unlessMissing(send('Authorize', [rule]), 'InvalidPermission.Duplicate');
}

function rulesSetting(direction: Direction): Setting<SecurityGroup> {
  const property = `SecurityGroup${direction}` as const;
  return {
    properties: [property],
    apply: (change) => applyRules(change, direction),
    /** A rule that EC2 has only respelt is shown as the template spells it. */
    async read(resource) {
      const declared = await withGroupIds(resource, resource.declared[property]);
      const rules = liveRules(resource, direction).flatMap((rule) => {
        const spellings = declared.filter((each) => isSameRule(each, rule));
        return spellings.length > 0 ? spellings : [rule];
      });
      // An empty list of egress rules stands for the default ones.
      const isDefault = (rule: Rule): boolean => OPEN_EGRESS.some((each) => isSameRule(each, rule));
      const isImplied = direction === 'Egress' && resource.declared[property]?.length === 0;
      return { [property]: isImplied ? rules.filter((rule) => !isDefault(rule)) : unlessEmpty(rules) };
    },
  };
}

const pager: Pager = async (aws, input) => {
  const page = await aws.ec2('DescribeSecurityGroups', input);
  return { ids: page.SecurityGroups?.map(({ GroupId }) => GroupId) ?? [], nextToken: page.NextToken };
};

export const securityGroup = define<SecurityGroup>({
  applies: ['GroupName', 'GroupDescription', 'VpcId'],
  missing: ['InvalidGroup.NotFound'],
  passes: (error) => (error.name === 'InvalidPermission.Duplicate' ? 'briefly' : passesWithInterfaces(error)),
  timeoutMinutes: 25,
  settings: [{ ...rulesSetting('Egress'), note: noteOpenEgress }, rulesSetting('Ingress')],
  tags: ec2Tags,
  ...foundThrough(pager),

  async create(creation) {
    const { GroupName, GroupDescription: Description, VpcId } = creation.properties;
    const input = { GroupName, Description, VpcId, TagSpecifications: [tagged('security-group', creation)] };
    return (await creation.aws.ec2('CreateSecurityGroup', input, { once: true })).GroupId;
  },

  async describe({ aws, id, declared }) {
    const live = await liveGroup(aws, id);
    if (!live) return undefined;
    const { GroupName, VpcId } = live;
    return {
      // `Ref` gives the name of a group whose template names no VPC.
      physicalId: declared.GroupDescription !== undefined && !declared.VpcId ? GroupName : id,
      attributes: { Id: id, GroupId: id, VpcId },
      properties: {
        GroupName,
        GroupDescription: live.Description,
        VpcId,
        SecurityGroupIngress: unlessEmpty(rulesIn(live.IpPermissions, 'Ingress')),
        SecurityGroupEgress: unlessEmpty(rulesIn(live.IpPermissionsEgress, 'Egress')),
      },
    };
  },

  async delete({ aws, id }) {
    await aws.ec2('DeleteSecurityGroup', { GroupId: id });
  },
});
