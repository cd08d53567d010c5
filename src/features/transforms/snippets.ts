import type { Cloud } from '../../model/cloud.ts';
import { decodeText } from '../../template/encoding.ts';
import { QUOTAS } from '../../template/limits.ts';
import type { Place } from '../../template/place.ts';
import { INCLUDE } from '../../template/transforms/declared.ts';
import { failTransform } from '../../template/transforms/failure.ts';
import { objectAtUri } from '../templates/object-address.ts';

/** The text that the `Location` of an `AWS::Include` names in the cloud's S3. */
export async function readSnippet(cloud: Cloud, place: Place, location: string): Promise<string> {
  const { bucket, key } =
    objectAtUri(location) ?? failTransform(INCLUDE, 'The location parameter is not a valid S3 uri.');
  const bytes = await cloud.readObject(place, bucket, key);
  if (!bytes) {
    const { status } = await cloud.provider.read({ place, type: 'AWS::S3::Bucket', identifier: bucket });
    const missing = status === 'done' ? `object [${location}]` : `bucket [${bucket}]`;
    failTransform(INCLUDE, `S3 ${missing} does not exist.`);
  }
  if (bytes.length > QUOTAS.storedBytes) {
    failTransform(INCLUDE, `S3 object [${location}] may not exceed ${QUOTAS.storedBytes} bytes in size.`);
  }
  return (
    decodeText(bytes) ?? failTransform(INCLUDE, `S3 object [${location}] is not text. Save it as UTF-8.`)
  );
}
