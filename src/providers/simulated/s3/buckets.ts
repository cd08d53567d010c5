import { isBucketName } from '../../../catalog/overlay/s3.ts';
import { retryOnConflict } from '../../../model/conflict.ts';
import { ApiError } from '../../../model/service.ts';
import type { JsonObject } from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';
import { omit, Refused, type Resource } from '../resource.ts';
import type { Resources } from '../resources.ts';
import { editTags, isSystemTag, tagsIn, type WireTag } from '../tags.ts';
import { BUCKET } from './layout.ts';

export interface BucketAddress {
  readonly place: Place;
  readonly bucket: string;
}

/** Buckets are the `AWS::S3::Bucket` resources. Their owner reaches them from any region. */
export class Buckets {
  constructor(private readonly resources: Resources) {}

  async get({ place, bucket }: BucketAddress): Promise<Resource> {
    const found = await this.resources.getAnyones({ place, type: BUCKET, identifier: bucket });
    if (!found) throw new ApiError('NoSuchBucket', 'The specified bucket does not exist', 404);
    if (found.place.account !== place.account) throw new ApiError('AccessDenied', 'Access Denied', 403);
    return found;
  }

  list(place: Place, range: { prefix?: string; after?: string }): AsyncIterable<Resource> {
    return this.resources.list(place, BUCKET, range);
  }

  async create({ place, bucket }: BucketAddress, tags: readonly WireTag[]): Promise<void> {
    if (!isBucketName(bucket)) throw new ApiError('InvalidBucketName', 'The specified bucket is not valid.');
    const properties = editTags({ BucketName: bucket }, this.resources.factsOf(BUCKET).tagging, {
      add: tags,
    });
    try {
      await retryOnConflict(() => this.resources.create({ place, type: BUCKET, properties }));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      const own = await this.resources.get({ place, type: BUCKET, identifier: bucket });
      if (!own) {
        const message =
          'The requested bucket name is not available. Please select a different name and try again.';
        throw new ApiError('BucketAlreadyExists', message, 409);
      }
      // Only in this region does S3 let a bucket's owner create it again.
      if (own.place.region === 'us-east-1' && place.region === 'us-east-1') return;
      const message = 'Your previous request to create the named bucket succeeded and you already own it.';
      throw new ApiError('BucketAlreadyOwnedByYou', message, 409);
    }
  }

  async delete(address: BucketAddress): Promise<void> {
    try {
      await retryOnConflict(async () => this.resources.delete(await this.get(address)));
    } catch (error) {
      throw error instanceof Refused ? new ApiError('BucketNotEmpty', error.message, 409) : error;
    }
  }

  setVersioning(address: BucketAddress, status: 'Enabled' | 'Suspended'): Promise<void> {
    return this.edit(address, (properties) => ({
      ...properties,
      VersioningConfiguration: { Status: status },
    }));
  }

  async tags(address: BucketAddress): Promise<Required<WireTag>[]> {
    return tagsIn((await this.get(address)).properties, this.resources.factsOf(BUCKET).tagging);
  }

  /** Replaces the tags. System tags stay as they are. */
  setTags(address: BucketAddress, tags: readonly WireTag[]): Promise<void> {
    const { tagging } = this.resources.factsOf(BUCKET);
    return this.edit(address, (properties) => {
      const system = tagsIn(properties, tagging).filter(({ Key }) => isSystemTag(Key));
      const add = [...tags.filter(({ Key = '' }) => !isSystemTag(Key)), ...system];
      return editTags(omit(properties, ['Tags']), tagging, { add });
    });
  }

  private edit(address: BucketAddress, change: (properties: JsonObject) => JsonObject): Promise<void> {
    return retryOnConflict(async () => {
      const bucket = await this.get(address);
      await this.resources.update(bucket, { properties: change(bucket.properties) });
    });
  }
}
