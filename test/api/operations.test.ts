import { readFileSync } from 'node:fs';
import * as sdk from '@aws-sdk/client-cloudformation';
import { expect, test } from 'vitest';
import { DIFFERENCES, NOT_SUPPORTED } from '../../scripts/operation-notes.ts';
import { operationTable, TABLE_FILE } from '../../scripts/operation-table.ts';
import { READS } from '../../src/api/access/permit.ts';
import { OPERATIONS } from '../../src/api/cloudformation.ts';
import { serve } from '../support/server.ts';

const WITHOUT_MEANING = [
  'DescribePublisher',
  'EstimateTemplateCost',
  'PublishType',
  'RegisterPublisher',
  'TestType',
];

test('docs/operations.md is what `npm run operation-table` writes', () => {
  expect(readFileSync(TABLE_FILE, 'utf8')).toBe(operationTable());
  expect(Object.keys(OPERATIONS)).toEqual(expect.arrayContaining(Object.keys(DIFFERENCES)));
  expect(Object.keys(NOT_SUPPORTED)).toEqual(WITHOUT_MEANING);
});

test('every operation of the SDK is served, but for five that say they are not', async () => {
  const { cfn } = await serve();
  const names = Object.keys(sdk).flatMap((name) => /^(\w+)Command$/.exec(name)?.[1] ?? []);

  expect(names).toHaveLength(92);
  expect(names.filter((name) => !Object.hasOwn(OPERATIONS, name)).toSorted()).toEqual(WITHOUT_MEANING);
  for (const name of WITHOUT_MEANING)
    await expect(cfn.send(new (Reflect.get(sdk, `${name}Command`))({}))).rejects.toMatchObject({
      name: 'NotSupported',
    });
});

test('a read key may call every operation that describes, gets, lists or validates, and no other', () => {
  const names = Object.keys(OPERATIONS);

  expect(names.filter((name) => READS.has(name))).toEqual(
    names.filter((name) => /^(BatchDescribe|Describe|Get|List|Validate)/.test(name)),
  );
});
