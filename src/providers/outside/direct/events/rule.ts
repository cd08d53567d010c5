import type { PutRuleRequest, PutTargetsResultEntry, Target } from '@aws-sdk/client-eventbridge';
import type { JsonObject } from '../../../../template/json.ts';
import { arnIn, type Place } from '../../../../template/place.ts';
import { CallError, errorName, type Aws } from '../../aws.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import {
  allPages,
  documentIn,
  documentText,
  batchesOf,
  pick,
  unlessEmpty,
  type Document,
} from '../shape/values.ts';
import { targetForApi, targetForTemplate } from './targets.ts';

const PLAIN = ['Description', 'RoleArn', 'ScheduleExpression', 'State'] as const;
const TARGETS_IN_A_CALL = 10;

interface Rule extends Pick<PutRuleRequest, (typeof PLAIN)[number]> {
  Name: string;
  EventBusName?: string;
  EventPattern?: Document;
  Targets?: (JsonObject & { Id: string })[];
}

function busName(nameOrArn = 'default'): string {
  return nameOrArn.replace(/^arn:.*?:event-bus\//, '');
}

/** Later calls name the bus without its ARN, and would reach this account's bus of the same name. */
function refuseForeignBus(place: Place, nameOrArn = 'default'): void {
  if (!nameOrArn.startsWith('arn:') || nameOrArn.startsWith(arnIn(place, 'events', 'event-bus/'))) return;
  throw new CallError(
    'InvalidRequest',
    `EventBusName ${nameOrArn} is not a bus of this account and region, which the direct provider does not support. Use --cloud-control-only.`,
  );
}

/** An ARN ends in `rule/NAME` or `rule/BUS/NAME`, and a partner's bus has slashes of its own. */
function addressOf(arn: string): { Rule: string; EventBusName: string } {
  const steps = arn.replace(/^arn:.*?:rule\//, '').split('/');
  return { Rule: steps.pop() ?? '', EventBusName: steps.join('/') || 'default' };
}

/** The call replaces the whole rule, so what it leaves out goes back to its default. */
function inputOf(rule: Rule): PutRuleRequest {
  return {
    State: 'ENABLED',
    ...pick(rule, [...PLAIN, 'Name', 'EventBusName']),
    EventPattern: documentText(rule.EventPattern),
  };
}

function targetsOf(aws: Aws, arn: string): Promise<Target[]> {
  return allPages(async (NextToken) => {
    const page = await aws.events('ListTargetsByRule', { ...addressOf(arn), NextToken });
    return [page.Targets, page.NextToken];
  });
}

/** These calls answer 200 even where an entry failed. */
function checkEntries({ FailedEntries: [failed] = [] }: { FailedEntries?: PutTargetsResultEntry[] }): void {
  if (!failed) return;
  const code = failed.ErrorCode === 'ConcurrentModificationException' ? 'ResourceConflict' : 'InvalidRequest';
  throw new CallError(
    code,
    `Target ${failed.TargetId}: ${failed.ErrorMessage} (Error Code: ${failed.ErrorCode})`,
  );
}

async function removeTargets(aws: Aws, arn: string, isDropped: (id: string) => boolean): Promise<void> {
  const ids = (await targetsOf(aws, arn)).flatMap(({ Id }) => Id ?? []).filter(isDropped);
  for (const Ids of batchesOf(ids, TARGETS_IN_A_CALL))
    checkEntries(await aws.events('RemoveTargets', { ...addressOf(arn), Ids }));
}

export const rule = define<Rule>({
  applies: ['Name'],
  missing: ['ResourceNotFoundException'],
  recovery: {
    by: 'name-and-tag',
    id({ place, properties: { Name, EventBusName } }) {
      refuseForeignBus(place, EventBusName);
      const bus = busName(EventBusName);
      return arnIn(place, 'events', bus === 'default' ? `rule/${Name}` : `rule/${bus}/${Name}`);
    },
  },
  passes: (error) =>
    /ConcurrentModification|Error Code: (?:Throttling|Internal)|cannot be assumed by principal/.test(
      errorName(error) + error.message,
    ),

  create: async ({ aws, properties, tags }) =>
    (await aws.events('PutRule', { ...inputOf(properties), Tags: tagList(tags) })).RuleArn,

  async describe({ aws, id, declared }) {
    const { Rule: Name, EventBusName } = addressOf(id);
    const live = await aws.events('DescribeRule', { Name, EventBusName });
    return {
      properties: {
        ...pick(live, PLAIN),
        Name,
        EventBusName:
          busName(declared.EventBusName) === EventBusName
            ? (declared.EventBusName ?? EventBusName)
            : EventBusName,
        EventPattern: documentIn(live.EventPattern),
      },
      attributes: { Arn: live.Arn, RuleName: Name },
      physicalId: EventBusName === 'default' ? Name : `${EventBusName}|${Name}`,
    };
  },

  settings: [
    {
      properties: [...PLAIN, 'EventPattern', 'EventBusName'],
      inCreate: true,
      async apply({ aws, place, id, properties }) {
        refuseForeignBus(place, properties.EventBusName);
        const { Rule: Name, EventBusName } = addressOf(id);
        if (busName(properties.EventBusName) !== EventBusName)
          throw new CallError(
            'NotUpdatable',
            'A rule cannot move to another EventBusName in place. Give it a new Name too.',
          );
        await aws.events('PutRule', { ...inputOf(properties), Name });
      },
    },
    {
      properties: ['Targets'],
      async apply({ aws, id, properties: { Targets: wanted = [] }, previous: { Targets: before = [] } }) {
        // Removing comes first, because a rule may have only five targets.
        // A call that gives no role does not take one off another account's bus.
        const dropped = before
          .filter(({ Id, RoleArn }) => !wanted.some((each) => each.Id === Id && (each.RoleArn || !RoleArn)))
          .map(({ Id }) => Id);
        if (dropped.length > 0) await removeTargets(aws, id, (Id) => dropped.includes(Id));
        for (const Targets of batchesOf(wanted.map(targetForApi), TARGETS_IN_A_CALL))
          checkEntries(await aws.events('PutTargets', { ...addressOf(id), Targets }));
      },
      read: async ({ aws, id }) => ({
        Targets: unlessEmpty((await targetsOf(aws, id)).map(targetForTemplate)),
      }),
    },
  ],

  tags: {
    read: async ({ aws, id }) => tagMap((await aws.events('ListTagsForResource', { ResourceARN: id })).Tags),
    add: ({ aws, id }, tags) => aws.events('TagResource', { ResourceARN: id, Tags: tagList(tags) }),
    remove: ({ aws, id }, TagKeys) => aws.events('UntagResource', { ResourceARN: id, TagKeys }),
  },

  async delete({ aws, id }) {
    const { Rule: Name, EventBusName } = addressOf(id);
    await removeTargets(aws, id, () => true);
    await aws.events('DeleteRule', { Name, EventBusName });
  },

  async list({ aws }) {
    const buses = await allPages(async (NextToken) => {
      const page = await aws.events('ListEventBuses', { NextToken });
      return [page.EventBuses, page.NextToken];
    });
    const rulesOn = buses.map(({ Name: EventBusName }) =>
      allPages(async (NextToken) => {
        const page = await aws.events('ListRules', { EventBusName, NextToken });
        return [page.Rules, page.NextToken];
      }),
    );
    return { ids: (await Promise.all(rulesOn)).flat().map(({ Arn }) => Arn) };
  },
});
