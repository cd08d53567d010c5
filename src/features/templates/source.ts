import type { Cloud } from '../../model/cloud.ts';
import { decodeText } from '../../template/encoding.ts';
import { QUOTAS } from '../../template/limits.ts';
import type { Place } from '../../template/place.ts';
import { invalid } from '../requests/refusals.ts';
import { objectNamedBy, type ObjectAddress } from './object-address.ts';

async function readTextObject(cloud: Cloud, place: Place, address: ObjectAddress): Promise<string> {
  const { bucket, key, versionId } = address;
  const bytes = await cloud.readObject(place, bucket, key, versionId);
  if (!bytes)
    throw invalid(`S3 error: The specified key does not exist. Upload s3://${bucket}/${key} first.`);
  if (bytes.length > QUOTAS.storedBytes) {
    throw invalid(
      `Template may not exceed ${QUOTAS.storedBytes} bytes in size.`,
      'Split it into nested stacks.',
    );
  }
  const text = decodeText(bytes);
  if (text === undefined) throw invalid(`s3://${bucket}/${key} is not text. Save it as UTF-8.`);
  return text;
}

/** Reads the object that a URL names from the cloud's own S3. The URL itself is never fetched. */
export async function readUrl(cloud: Cloud, place: Place, member: string, url: string): Promise<string> {
  const { endpoint } = cloud;
  const isAtEndpoint = endpoint !== undefined && url.startsWith(`${endpoint}/`);
  const address = objectNamedBy(isAtEndpoint ? `http://localhost${url.slice(endpoint.length)}` : url);
  if (!address)
    throw invalid(`${member} must be a supported URL.`, 'It must name an S3 object: ENDPOINT/BUCKET/KEY.');
  return readTextObject(cloud, place, address);
}

interface TemplateMembers {
  readonly TemplateBody?: string;
  readonly TemplateURL?: string;
}

export async function readTemplateSource(
  cloud: Cloud,
  place: Place,
  source: TemplateMembers,
): Promise<string> {
  const { TemplateBody: body, TemplateURL: url } = source;
  if (body !== undefined && url !== undefined)
    throw invalid('You cannot specify both TemplateURL and TemplateBody');
  if (url !== undefined) return readUrl(cloud, place, 'TemplateURL', url);
  if (body === undefined) throw invalid('Either Template URL or Template Body must be specified.');
  if (Buffer.byteLength(body) <= QUOTAS.inlineBytes) return body;
  throw invalid(
    `1 validation error detected: Value '${body}' at 'templateBody' failed to satisfy constraint: Member must have length less than or equal to ${QUOTAS.inlineBytes}`,
    'Upload the template to S3, and pass its TemplateURL.',
  );
}
