import { createHash } from 'node:crypto';
import type { Subscription } from '@aws-sdk/client-sns';
import type { Aws } from '../../aws.ts';
import type { Setting } from '../shape/definition.ts';
import { allPages } from '../shape/values.ts';

export interface Subscribed {
  Subscription?: { Protocol: string; Endpoint: string }[];
}

export function subscriptionsOf(aws: Aws, TopicArn: string): Promise<Subscription[]> {
  return allPages(async (NextToken) => {
    const page = await aws.sns('ListSubscriptionsByTopic', { TopicArn, NextToken });
    return [page.Subscriptions, page.NextToken];
  });
}

/** SNS masks the password in a URL. It is a digest because notes are stored, and the rest may be a secret too. */
function keyOf({ Protocol = '', Endpoint = '' }: Subscription): string {
  const endpoint = Endpoint.replace(/^(https?:\/\/[^:/@]*):[^/@]*@/, '$1@');
  return createHash('sha256').update(`${Protocol.toLowerCase()} ${endpoint}`).digest('hex');
}

export function isAmong(subscriptions: readonly Subscription[] = [], sought: Subscription): boolean {
  return subscriptions.map(keyOf).includes(keyOf(sought));
}

/** The subscriptions that a topic declares itself. */
export const inlineSubscriptions: Setting<Subscribed> = {
  properties: ['Subscription'],
  rare: true,
  /** Those that the update adds. One that is there already is not its own to take back. */
  async note({ aws, id, properties: { Subscription: wanted = [] }, noted = [] }) {
    const live = await subscriptionsOf(aws, id);
    return [...(noted as string[]), ...wanted.filter((each) => !isAmong(live, each)).map(keyOf)];
  },
  async apply({
    aws,
    id: TopicArn,
    properties: { Subscription: wanted = [] },
    previous,
    hasNotes,
    noted = [],
  }) {
    const live = await subscriptionsOf(aws, TopicArn);
    for (const each of wanted) if (!isAmong(live, each)) await aws.sns('Subscribe', { TopicArn, ...each });
    const dropped = live
      .filter((each) => isAmong(previous.Subscription, each) && !isAmong(wanted, each))
      .filter((each) => !hasNotes || (noted as string[]).includes(keyOf(each)));
    // One that was never confirmed has no ARN and cannot be removed. It expires.
    for (const { SubscriptionArn } of dropped)
      if (SubscriptionArn?.startsWith('arn:')) await aws.sns('Unsubscribe', { SubscriptionArn });
  },
  // The others belong to resources of their own.
  async read({ aws, id, declared }) {
    const live = await subscriptionsOf(aws, id);
    return { Subscription: declared.Subscription?.filter((each) => isAmong(live, each)) };
  },
};
