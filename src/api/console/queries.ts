import { planDraft } from '../../features/console/draft-plan.ts';
import { describeSession } from '../../features/console/session.ts';

/** What the console reads beyond CloudFormation's API. None may write, since a read key can call them all. */
export const QUERIES = {
  planDraft,
  session: describeSession,
};

export type Queries = typeof QUERIES;
