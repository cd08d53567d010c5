import { textAt } from '../../catalog/schema/text.ts';
import type { Json } from '../../template/json.ts';
import { objectAtUri, type ObjectAddress } from '../templates/object-address.ts';

export interface S3Location extends ObjectAddress {
  readonly uri: string;
}

/** A hook's configuration names an object as `s3://BUCKET/KEY`, or as `{ uri, versionId }`. */
export function s3LocationIn(location: Json | undefined): S3Location | undefined {
  const uri = typeof location === 'string' ? location : (textAt(location, 'uri') ?? '');
  const address = objectAtUri(uri);
  return address && { ...address, uri, versionId: textAt(location, 'versionId') };
}
