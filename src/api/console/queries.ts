import { reviewDraft } from '../../features/composer/review.ts';
import { describeResourceType, listTypeNames } from '../../features/composer/types.ts';
import { previewDeletion } from '../../features/console/deletion.ts';
import { planDraft } from '../../features/console/draft-plan.ts';
import { describeDriftHistory } from '../../features/console/drift-history.ts';
import { listHookRows } from '../../features/console/hook-results.ts';
import { reviewChangeSet } from '../../features/console/review/review.ts';
import { describeSession } from '../../features/console/session.ts';
import { listPlaces, listStackRows } from '../../features/console/stack-list.ts';
import { describeProperties, describeStackView } from '../../features/console/stack-view.ts';
import { describeTemplateForm } from '../../features/console/template-form.ts';
import { describeTimeline } from '../../features/console/timeline.ts';

/** What the console reads beyond CloudFormation's API. None may write, since a read key can call them all. */
export const QUERIES = {
  deletion: previewDeletion,
  driftHistory: describeDriftHistory,
  hookResults: listHookRows,
  places: listPlaces,
  planDraft,
  properties: describeProperties,
  resourceType: describeResourceType,
  resourceTypeNames: listTypeNames,
  review: reviewChangeSet,
  reviewDraft,
  session: describeSession,
  stack: describeStackView,
  stacks: listStackRows,
  templateForm: describeTemplateForm,
  timeline: describeTimeline,
};

export type Queries = typeof QUERIES;
