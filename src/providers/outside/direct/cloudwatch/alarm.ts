import type { PutMetricAlarmInput } from '@aws-sdk/client-cloudwatch';
import { CallError, unlessMissing } from '../../aws.ts';
import type { Creation } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { tagList, tagMap } from '../shape/tags.ts';
import { arnOf, pick } from '../shape/values.ts';

const EDITABLE = [
  'ActionsEnabled',
  'AlarmActions',
  'AlarmDescription',
  'ComparisonOperator',
  'DatapointsToAlarm',
  'Dimensions',
  'EvaluateLowSampleCountPercentile',
  'EvaluationCriteria',
  'EvaluationInterval',
  'EvaluationPeriods',
  'ExtendedStatistic',
  'InsufficientDataActions',
  'MetricName',
  'Metrics',
  'Namespace',
  'OKActions',
  'Period',
  'Statistic',
  'Threshold',
  'ThresholdMetricId',
  'TreatMissingData',
  'Unit',
] as const;
type Alarm = Pick<PutMetricAlarmInput, (typeof EDITABLE)[number]> & { AlarmName: string };

/** The call replaces the whole alarm, so what it leaves out goes back to its default. */
function inputOf(properties: Alarm, AlarmName: string): PutMetricAlarmInput {
  return { ActionsEnabled: true, ...pick(properties, EDITABLE), AlarmName };
}

/** Composite alarms share their names with metric alarms, and are described only when asked for. */
async function nameIfFree({ aws, properties: { AlarmName } }: Creation<Alarm>): Promise<string> {
  const call = aws.cloudwatch('DescribeAlarms', { AlarmNames: [AlarmName], AlarmTypes: ['CompositeAlarm'] });
  // That takes a permission on every alarm, which a role for only some alarms lacks.
  const reply = await unlessMissing(call, 'AccessDenied', 'AccessDeniedException');
  if (!reply?.CompositeAlarms?.length) return AlarmName;
  throw new CallError('AlreadyExists', `A composite alarm named ${AlarmName} already exists.`);
}

export const alarm = define<Alarm>({
  applies: ['AlarmName'],
  missing: ['ResourceNotFound', 'ResourceNotFoundException'],
  recovery: { by: 'name-and-tag', id: nameIfFree },
  passes: ({ name }) => name === 'ConcurrentModificationException' || name === 'ConflictException',

  async create({ aws, properties, tags }) {
    await aws.cloudwatch('PutMetricAlarm', {
      ...inputOf(properties, properties.AlarmName),
      Tags: tagList(tags),
    });
    return properties.AlarmName;
  },

  async describe({ aws, id: AlarmName }) {
    const { MetricAlarms: [live] = [] } = await aws.cloudwatch('DescribeAlarms', { AlarmNames: [AlarmName] });
    if (!live) return undefined;
    return {
      properties: { TreatMissingData: 'missing', ...pick(live, EDITABLE), AlarmName },
      attributes: { Arn: live.AlarmArn },
    };
  },

  settings: [
    {
      properties: EDITABLE,
      inCreate: true,
      async apply({ aws, id, properties }) {
        await aws.cloudwatch('PutMetricAlarm', inputOf(properties, id));
      },
    },
  ],

  tags: {
    read: async (it) =>
      tagMap((await it.aws.cloudwatch('ListTagsForResource', { ResourceARN: arnOf(it) })).Tags),
    add: (it, tags) => it.aws.cloudwatch('TagResource', { ResourceARN: arnOf(it), Tags: tagList(tags) }),
    remove: (it, TagKeys) => it.aws.cloudwatch('UntagResource', { ResourceARN: arnOf(it), TagKeys }),
  },

  async delete({ aws, id }) {
    await aws.cloudwatch('DeleteAlarms', { AlarmNames: [id] });
  },

  async list({ aws }, NextToken) {
    const page = await aws.cloudwatch('DescribeAlarms', { NextToken });
    return { ids: page.MetricAlarms?.map(({ AlarmName }) => AlarmName) ?? [], nextToken: page.NextToken };
  },
});
