import type { Json } from '../../../../template/json.ts';
import { unlessMissing, type Aws } from '../../aws.ts';
import type { Setting } from '../shape/definition.ts';

interface Part<Value> {
  readonly rare?: boolean;
  /** The error with which S3 says that the bucket has no such configuration. */
  readonly absent?: string;
  put(aws: Aws, Bucket: string, value: Value): Promise<unknown>;
  reset(aws: Aws, Bucket: string): Promise<unknown>;
  get(aws: Aws, Bucket: string, declared: Value | undefined): Promise<unknown>;
}

export type BucketSetting = Setting<Record<string, unknown>>;

/** One of a bucket's configurations, each of which has its own calls to put, get and delete it. */
export function part<Value>(property: string, calls: Part<Value>): BucketSetting {
  return {
    properties: [property],
    rare: calls.rare,
    async apply({ aws, id, properties }) {
      const value = properties[property] as Value | undefined;
      await (value === undefined ? calls.reset(aws, id) : calls.put(aws, id, value));
    },
    async read({ aws, id, declared }) {
      const reading = calls.get(aws, id, declared[property] as Value | undefined);
      return { [property]: await (calls.absent ? unlessMissing(reading, calls.absent) : reading) };
    },
  };
}

/**
 * A part that protects a bucket, and that a new bucket has. To delete it would leave the bucket more open than a
 * new one, so it goes back to `usual`. A rollback returns to what it found, since an old bucket may have none.
 */
export function safeguard<Value>(property: string, usual: Value, calls: Part<Value>): BucketSetting {
  const plain = part(property, calls);
  return {
    ...plain,
    async note(change) {
      if (change.previous[property] !== undefined || change.noted !== undefined) return change.noted;
      const live = (await plain.read?.(change))?.[property];
      return JSON.parse(JSON.stringify(live ?? null)) as Json;
    },
    async apply({ aws, id, properties, hasNotes, noted }) {
      const declared = properties[property] as Value | undefined;
      const value = declared ?? (hasNotes ? (noted as Value | null | undefined) : usual);
      if (value === null) await calls.reset(aws, id);
      else if (value !== undefined) await calls.put(aws, id, value);
    },
  };
}
