import { expect, test } from 'vitest';
import { awsCatalog, awsTypeNames } from '../../src/catalog/catalog.ts';
import { shapeOf, type Shape } from '../../src/catalog/schema/shape.ts';
import type { Json, JsonObject } from '../../src/template/json.ts';
import { resultOf, simulation } from './simulation.ts';

const ENGINE_TYPES =
  /^AWS::(CDK::Metadata|CloudFormation::(Stack|WaitCondition|WaitConditionHandle|CustomResource|GuardHook|LambdaHook))$/;
const SCALARS: Record<string, Json> = { integer: '1', number: '1', boolean: 'false' };

function leastObject(shape: Shape): JsonObject {
  return Object.fromEntries(shape.required.map((key) => [key, least(shape.member(key))]));
}

function least(shape: Shape | undefined): Json {
  const type = shape?.types[0] ?? 'string';
  if (type === 'object') return leastObject(shape!);
  return type === 'array' ? [] : (shape?.choices[0] ?? SCALARS[type] ?? 'example');
}

test('every type is created once, updated by its stack and by Cloud Control, and deleted without trace', async () => {
  const { create, client, store } = simulation();
  const faults: string[] = [];
  for (const type of awsTypeNames().filter((name) => !ENGINE_TYPES.test(name))) {
    try {
      const properties = leastObject(shapeOf(awsCatalog(type)!.schema));
      const resource = await create(type, properties, { token: type });
      const { identifier } = resource;
      expect((await create(type, properties, { token: type })).identifier).toBe(identifier);
      const live = await resource.live();
      expect(resultOf(await resource.update(properties)).identifier).toBe(identifier);
      const patched = await client('cloudcontrol')('UpdateResource', {
        TypeName: type,
        Identifier: identifier,
        PatchDocument: '[]',
      });
      expect(patched.ProgressEvent.OperationStatus).toBe('SUCCESS');
      expect(await resource.live()).toEqual(live);
      resultOf(await resource.delete());
    } catch (error) {
      faults.push(`${type}: ${String(error)}`);
    }
  }
  expect(faults).toEqual([]);
  expect([...(await store.spaces('resources')), ...(await store.spaces('names'))]).toEqual([]);
});
