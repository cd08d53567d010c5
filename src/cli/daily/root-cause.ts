import type { DescribeEventsInput } from '@aws-sdk/client-cloudformation';
import { resourceFailures, type Failure } from '../../features/stacks/failures.ts';
import type { Client } from '../client/connect.ts';
import { plain } from '../output/plain.ts';
import type { Palette } from '../output/terminal.ts';
import { isOwnEvent, type TreeEvent } from './event-feed.ts';
import { hookNewsIn, hookSentence, isRefusal, REFUSED_BY_HOOKS } from './hook-events.ts';
import type { Ending } from './progress.ts';

/** How SAM's translator and the schemas refuse a local path where code in S3 belongs. */
const LOCAL_CODE = /is not a valid S3 Uri|#\/(?:Code|Content): expected type: JSONObject, found: String/;
const PACKAGE_FIRST =
  'Local code is not uploaded. Run "aws cloudformation package", and deploy the template that it writes.';

/** What validation before deployment found. A status reason only says that it found something. */
export async function validationFailures(
  { cloudFormation }: Client,
  input: DescribeEventsInput,
): Promise<Failure[]> {
  const { OperationEvents = [] } = await cloudFormation.describeEvents(input);
  return OperationEvents.filter((event) => event.ValidationFailureMode === 'FAIL').map((event) => ({
    logicalId: event.LogicalResourceId,
    type: event.ResourceType,
    reason: event.ValidationStatusReason ?? '',
  }));
}

/** What hooks have against a change set. Its status reason only names them. */
export async function hookFailures(
  { cloudFormation }: Client,
  input: DescribeEventsInput,
): Promise<Failure[]> {
  const { OperationEvents = [] } = await cloudFormation.describeEvents(input);
  const refusals = OperationEvents.toReversed().map(hookNewsIn).filter(isRefusal);
  return refusals.map((hook) => ({ reason: hookSentence(hook) }));
}

/** Puts each hook's refusal, with its reason, in the place of the failure that only names the hook. */
function withRefusalsAsFailures(events: readonly TreeEvent[]): readonly TreeEvent[] {
  if (!events.some(({ hook }) => isRefusal(hook))) return events;
  return events
    .filter(({ reason }) => !reason?.startsWith(REFUSED_BY_HOOKS))
    .map((event) => {
      const { hook } = event;
      return isRefusal(hook)
        ? { ...event, physicalId: hook.name, status: hook.status, reason: hookSentence(hook) }
        : event;
    });
}

export async function failuresOf(client: Client, ending: Ending): Promise<Failure[]> {
  const { stack } = ending;
  const events = withRefusalsAsFailures(ending.events);
  const OperationId = stack.LastOperations?.[0]?.OperationId;
  if (stack.DetailedStatus === 'VALIDATION_FAILED' && OperationId) {
    const found = await validationFailures(client, { StackName: stack.StackId, OperationId });
    if (found.length > 0) return found;
  }
  // An alarm, a cancel or an export in use turns a stack back with no resource at fault.
  const turn = events.findIndex(({ status }) => status.includes('ROLLBACK') || status.endsWith('_FAILED'));
  const first = events[turn];
  const failures = resourceFailures(events);
  if (failures.length > 0 && (!first || !isOwnEvent(first))) return failures;
  return [{ reason: first?.reason ?? stack.StackStatusReason ?? 'No reason was given.' }, ...failures];
}

export function failureLines(failures: readonly Failure[], { bold, red, dim }: Palette): string[] {
  const lines = failures.flatMap(({ logicalId, type = '', reason }, at) => {
    const label = at === 0 ? bold(red('Root cause:')) : 'Also failed:';
    if (logicalId === undefined) return [`${label} ${plain(reason)}`];
    return [`${label} ${plain(logicalId)}  ${dim(plain(type))}`, `  ${plain(reason)}`];
  });
  return failures.some(({ reason }) => LOCAL_CODE.test(reason)) ? [...lines, PACKAGE_FIRST] : lines;
}

/** What to do about a stack in this status, if it blocks the next deployment. */
export function wayOutOf(status: string, name: string): string | undefined {
  if (status === 'UPDATE_ROLLBACK_FAILED') {
    return `Remove the cause or skip the resource, with: aws cloudformation continue-update-rollback --stack-name ${name} [--resources-to-skip ID]`;
  }
  if (status === 'ROLLBACK_FAILED') return `Remove the cause, and run: formwork destroy ${name}`;
  if (status === 'DELETE_FAILED')
    return `Remove the cause and run "formwork destroy ${name}". With --abandon, it leaves behind what it cannot delete.`;
  if (status === 'CREATE_FAILED' || status === 'UPDATE_FAILED') {
    return `Deploy again with --disable-rollback, or go back with: aws cloudformation rollback-stack --stack-name ${name}`;
  }
  return undefined;
}
