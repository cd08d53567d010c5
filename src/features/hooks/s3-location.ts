import { memberAt, type Json } from '../../template/json.ts';

export interface S3Location {
  readonly uri: string;
  readonly bucket: string;
  readonly key: string;
  readonly versionId?: string;
}

/** A hook's configuration names an object as `s3://BUCKET/KEY`, or as `{ uri, versionId }`. */
export function s3LocationIn(location: Json | undefined): S3Location | undefined {
  const uri = typeof location === 'string' ? location : memberAt(location, 'uri');
  const versionId = memberAt(location, 'versionId');
  if (typeof uri !== 'string') return undefined;
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)$/.exec(uri) ?? [];
  if (bucket === undefined || key === undefined) return undefined;
  return { uri, bucket, key, versionId: typeof versionId === 'string' ? versionId : undefined };
}
