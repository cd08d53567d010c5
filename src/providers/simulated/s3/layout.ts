import type { CloudStore, CloudWrite } from '../../../model/cloud-store.ts';
import { isJsonObject } from '../../../template/json.ts';
import { partitionOf, type Place } from '../../../template/place.ts';
import type { Behaviour } from '../behaviour.ts';
import { Refused, textOf, type Resource } from '../resource.ts';
import type { Resources } from '../resources.ts';
import { itemsOf } from '../scan.ts';

export const BUCKET = 'AWS::S3::Bucket';
const NOT_EMPTY = 'The bucket you tried to delete is not empty';
/** The version id of what is stored while versioning is off or suspended. */
export const NULL_VERSION = 'null';

export type Headers = Readonly<Record<string, string>>;

export interface ObjectVersion {
  readonly versionId: string;
  readonly modifiedAt: number;
  /** The key of its content among the bucket's blobs. A delete marker has none. */
  readonly blob?: string;
  readonly size: number;
  readonly etag: string;
  /** What is given back with it: `content-type`, `x-amz-meta-*` and so on, by lower-case name. */
  readonly headers: Headers;
}

/**
 * A bucket's contents are rows in four spaces. `objects` has each key's versions, newest first;
 * `blobs` their bytes; `uploads` and `parts` the multipart uploads that are under way.
 */
export function spaceIn(bucket: Resource, kind: 'objects' | 'blobs' | 'uploads' | 'parts'): string {
  return `s3-${kind}/${partitionOf(bucket.place.region)}/${bucket.identifier}`;
}

export function versioningOf({ properties: { VersioningConfiguration } }: Resource): string | undefined {
  return isJsonObject(VersioningConfiguration) ? textOf(VersioningConfiguration, 'Status') : undefined;
}

export async function holdsObjects(store: CloudStore, bucket: Resource): Promise<boolean> {
  return (await store.scan(spaceIn(bucket, 'objects'), { limit: 1 })).length > 0;
}

export const bucketBehaviour: Behaviour = {
  holdsContent: (bucket, { store }) => holdsObjects(store, bucket),

  async onDelete(bucket, { store }) {
    if (await holdsObjects(store, bucket)) {
      const advice = versioningOf(bucket) ? '. You must delete all versions in the bucket.' : '';
      throw new Refused('GeneralServiceException', NOT_EMPTY + advice);
    }
    const writes: CloudWrite[] = [];
    for (const space of [spaceIn(bucket, 'uploads'), spaceIn(bucket, 'parts')]) {
      for await (const { key } of itemsOf(store, space)) writes.push({ space, key });
    }
    return writes;
  },
};

export interface ObjectRow {
  readonly key: string;
  readonly rowVersion: number;
  /** Newest first. Empty if the key is not in use. */
  readonly versions: readonly ObjectVersion[];
}

export async function objectRow(store: CloudStore, bucket: Resource, key: string): Promise<ObjectRow> {
  const item = await store.get(spaceIn(bucket, 'objects'), key);
  return { key, rowVersion: item?.version ?? 0, versions: (item?.value ?? []) as unknown as ObjectVersion[] };
}

export function versionIn({ versions }: ObjectRow, versionId?: string): ObjectVersion | undefined {
  return versionId === undefined ? versions[0] : versions.find((each) => each.versionId === versionId);
}

/** Policies are not evaluated, so any bucket policy is taken to let other accounts read templates. */
async function mayRead(resources: Resources, place: Place, bucket: Resource): Promise<boolean> {
  if (bucket.place.account === place.account) return true;
  const policy = { place: bucket.place, type: 'AWS::S3::BucketPolicy', identifier: bucket.identifier };
  return (await resources.get(policy)) !== undefined;
}

export async function readObject(
  resources: Resources,
  place: Place,
  address: { bucket: string; key: string; versionId?: string },
): Promise<Uint8Array | undefined> {
  const bucket = await resources.getAnyones({ place, type: BUCKET, identifier: address.bucket });
  if (!bucket || !(await mayRead(resources, place, bucket))) return undefined;
  const blob = versionIn(await objectRow(resources.store, bucket, address.key), address.versionId)?.blob;
  return blob === undefined ? undefined : resources.store.bytes(spaceIn(bucket, 'blobs'), blob);
}
