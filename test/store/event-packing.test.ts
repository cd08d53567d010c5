import fc from 'fast-check';
import { expect, test } from 'vitest';
import { uuid } from '../../src/runtime/uuid.ts';
import { chunksOf, unpack } from '../../src/store/event-packing.ts';

const event = fc.record(
  {
    id: fc.uuid(),
    stackId: fc.constant('stack'),
    at: fc.nat(3),
    logicalId: fc.string({ maxLength: 1 }),
    physicalId: fc.string(),
    reason: fc.constantFrom('', 'why', undefined),
    token: fc.constant('same'),
  },
  { requiredKeys: ['id', 'stackId', 'at', 'logicalId', 'physicalId'] },
);

test('events come out of a chunk as they went in', () => {
  const roundTrip = (events) => {
    expect(chunksOf(events).flatMap((body) => unpack('stack', body))).toEqual(events);
  };
  fc.assert(fc.property(fc.array(event, { minLength: 1 }), roundTrip), { seed: 1, numRuns: 500 });
});

test('ids are version 4 UUIDs, and differ across batches', () => {
  const ids = Array.from({ length: 1000 }, uuid);

  expect(new Set(ids).size).toBe(1000);
  for (const id of ids)
    expect(id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});
