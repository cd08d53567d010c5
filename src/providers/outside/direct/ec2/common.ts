import type { Filter, ResourceType, Tag, TagSpecification } from '@aws-sdk/client-ec2';
import { errorName, type Aws } from '../../aws.ts';
import type { Creation, Definition, Page, Patience, Tagger } from '../shape/definition.ts';
import { MARK, tagList, tagMap } from '../shape/tags.ts';
import { allPages } from '../shape/values.ts';

export const PAGE_SIZE = 100;

export function filters(values: Readonly<Record<string, string>>): { Filters: Filter[] } {
  return { Filters: Object.entries(values).map(([Name, value]) => ({ Name, Values: [value] })) };
}

export function tagged(
  ResourceType: ResourceType,
  { tags }: Pick<Creation<unknown>, 'tags'>,
): TagSpecification {
  return { ResourceType, Tags: tagList(tags) };
}

/** One page of the ids that a describe call gives. */
export type Pager = (
  aws: Aws,
  input: { Filters?: Filter[]; MaxResults?: number; NextToken?: string },
) => Promise<Page>;

/** A type's list, and its search for a create's mark. A filtered page may be empty and not the last. */
export function foundThrough(
  pager: Pager,
  { sendsToken = false } = {},
): Pick<Definition<unknown>, 'list' | 'recovery'> {
  async function find({ aws, token }: Creation<unknown>): Promise<string | undefined> {
    const [id] = await allPages(async (NextToken) => {
      const { ids, nextToken } = await pager(aws, { ...filters({ [`tag:${MARK}`]: token }), NextToken });
      return [[...ids], nextToken];
    });
    return id;
  }
  return {
    list: ({ aws }, NextToken) => pager(aws, { MaxResults: PAGE_SIZE, NextToken }),
    recovery: { by: 'search', find, sendsToken },
  };
}

export async function defaultGroupOf(aws: Aws, vpcId: string): Promise<string[]> {
  const search = filters({ 'vpc-id': vpcId, 'group-name': 'default' });
  const { SecurityGroups = [] } = await aws.ec2('DescribeSecurityGroups', search);
  return SecurityGroups.map(({ GroupId = '' }) => GroupId);
}

export const ec2Tags: Tagger<unknown> = {
  async read({ aws, id }) {
    const tags = await allPages<Tag>(async (NextToken) => {
      const page = await aws.ec2('DescribeTags', { ...filters({ 'resource-id': id }), NextToken });
      return [page.Tags, page.NextToken];
    });
    return tagMap(tags);
  },
  add: ({ aws, id }, tags) => aws.ec2('CreateTags', { Resources: [id], Tags: tagList(tags) }),
  remove: ({ aws, id }, keys) =>
    aws.ec2('DeleteTags', { Resources: [id], Tags: keys.map((Key) => ({ Key })) }),
};

/** EC2 may not know an id that it has just given out, and may still count what was just deleted. */
export function passesInEc2(error: Error): false | Patience {
  return /\.NotFound$|^DependencyViolation$/.test(errorName(error)) && 'briefly';
}

/** For what network interfaces hold on to: Lambda and load balancers release theirs minutes after they go. */
export function passesWithInterfaces(error: Error): false | Patience {
  return errorName(error) === 'DependencyViolation' ? 'slowly' : passesInEc2(error);
}

/** A range as EC2 stores it: `10.0.0.5/16` becomes `10.0.0.0/16`, and IPv6 is written in its shortest form. */
export function canonicalRange(range: string): string {
  const [address = '', bits = ''] = range.split('/');
  const asUrl = `http://[${address}]`;
  if (URL.canParse(asUrl)) return `${new URL(asUrl).hostname.slice(1, -1)}/${bits}`;
  if (!/^(?:\d+\.){3}\d+\/\d+$/.test(range)) return range;
  const octets = address.split('.').map((octet, at) => {
    const step = 2 ** Math.min(8, Math.max(0, 8 * (at + 1) - Number(bits)));
    return Number(octet) - (Number(octet) % step);
  });
  return `${octets.join('.')}/${bits}`;
}
