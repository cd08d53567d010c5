import { ApiError } from '../../model/service.ts';
import { NULL_VERSION, type Headers, type ObjectVersion } from '../../providers/simulated/s3/layout.ts';
import type { UploadAddress } from '../../providers/simulated/s3/uploads.ts';
import type { WireReply, WireRequest } from '../exchange.ts';
import { headerOf, namesIn, NO_CONTENT, notImplemented, type Call, type Routes } from './call.ts';
import { isWanted, preconditionFailed, rangeIn, writeCondition } from './conditions.ts';
import { payloadOf } from './payload.ts';
import { documentIn, elementsIn, malformed, textIn, xmlReply } from './xml.ts';

const CONTENT_HEADER = /^(content-(type|encoding|disposition|language)|cache-control|expires)$/;
const AMAZON_HEADER =
  /^x-amz-(meta-.+|storage-class|server-side-encryption(-aws-kms-key-id)?|website-redirect-location)$/;
/** A copy takes these from its own request, never from its source. */
const STORAGE_HEADER = /^x-amz-(storage-class|server-side-encryption|website-redirect-location)/;
/** What these ask for would not happen, so they are refused and not ignored. */
const UNBUILT_HEADER = /^x-amz-(tagging$|object-lock-|server-side-encryption-customer-|write-offset-bytes$)/;

/** The headers that an object is stored with. */
function headersToKeep(request: WireRequest): Headers {
  const kept: Record<string, string> = { 'content-type': 'binary/octet-stream' };
  for (const name of Object.keys(request.headers)) {
    if (UNBUILT_HEADER.test(name)) throw notImplemented(`The header ${name}`);
    if (CONTENT_HEADER.test(name) || AMAZON_HEADER.test(name)) kept[name] = headerOf(request, name) ?? '';
  }
  const { 'content-encoding': encodings = '', ...others } = kept;
  const encoding = encodings.split(',').filter((each) => each.trim() !== 'aws-chunked');
  return encoding.join('') === '' ? others : { ...others, 'content-encoding': encoding.join(',').trim() };
}

function versionHeader({ versionId }: ObjectVersion): Headers {
  return versionId === NULL_VERSION ? {} : { 'x-amz-version-id': versionId };
}

function replyHeaders(request: WireRequest, version: ObjectVersion, withChecksums: boolean): Headers {
  const stored = Object.entries(version.headers).filter(
    ([name]) => withChecksums || !name.startsWith('x-amz-checksum-'),
  );
  const headers = new Map(stored);
  for (const [parameter, value] of request.query) {
    const name = parameter.replace(/^response-/, '');
    if (name === parameter || !CONTENT_HEADER.test(name)) continue;
    if (/[^ -~]/.test(value)) throw new ApiError('InvalidArgument', `${parameter} must be printable ASCII.`);
    headers.set(name, value);
  }
  return {
    ...Object.fromEntries(headers),
    ...versionHeader(version),
    etag: version.etag,
    'last-modified': new Date(version.modifiedAt).toUTCString(),
    'accept-ranges': 'bytes',
  };
}

function objectReply(request: WireRequest, version: ObjectVersion, bytes?: Uint8Array): WireReply {
  if (!isWanted(request, version)) return { status: 304, headers: { etag: version.etag } };
  const range = rangeIn(headerOf(request, 'range'), version.size);
  const headers = replyHeaders(
    request,
    version,
    !range && headerOf(request, 'x-amz-checksum-mode') === 'ENABLED',
  );
  if (!range)
    return { status: 200, headers: { ...headers, 'content-length': String(version.size) }, body: bytes };
  const { first, last } = range;
  return {
    status: 206,
    headers: {
      ...headers,
      'content-length': String(last + 1 - first),
      'content-range': `bytes ${first}-${last}/${version.size}`,
    },
    body: bytes?.subarray(first, last + 1),
  };
}

async function copySourceOf({
  s3,
  request,
  address,
}: Call): Promise<{ version: ObjectVersion; bytes: Uint8Array } | undefined> {
  const header = headerOf(request, 'x-amz-copy-source');
  if (header === undefined) return undefined;
  const [path = '', versionId] = header.split('?versionId=');
  const source = await s3.objects.get({ place: address.place, ...namesIn(path), versionId });
  if (!isWanted(request, source.version, 'x-amz-copy-source-')) throw preconditionFailed();
  return source;
}

function headersOfCopy(request: WireRequest, source: Headers, given: Headers): Headers {
  if (headerOf(request, 'x-amz-metadata-directive') === 'REPLACE') return given;
  const metadata = Object.entries(source).filter(([name]) => !STORAGE_HEADER.test(name));
  const storage = Object.entries(given).filter(([name]) => STORAGE_HEADER.test(name));
  return Object.fromEntries([...metadata, ...storage]);
}

async function putObject(call: Call): Promise<WireReply> {
  const { s3, request, address } = call;
  const options = { precondition: writeCondition(request) };
  const given = headersToKeep(request);
  const source = await copySourceOf(call);
  if (source) {
    const headers = headersOfCopy(request, source.version.headers, given);
    const copy = await s3.objects.put(address, { bytes: source.bytes, headers }, options);
    return xmlReply(
      'CopyObjectResult',
      { ETag: copy.etag, LastModified: new Date(copy.modifiedAt) },
      versionHeader(copy),
    );
  }
  const { bytes, checksums } = payloadOf(request);
  const version = await s3.objects.put(address, { bytes, headers: { ...given, ...checksums } }, options);
  return { status: 200, headers: { etag: version.etag, ...checksums, ...versionHeader(version) } };
}

function uploadOf({ request, address }: Call): UploadAddress {
  return { ...address, uploadId: request.query.get('uploadId') ?? '' };
}

async function putPart(call: Call): Promise<WireReply> {
  const { s3, request } = call;
  const number = Number(request.query.get('partNumber'));
  const source = await copySourceOf(call);
  if (source) {
    const range = rangeIn(headerOf(request, 'x-amz-copy-source-range'), source.version.size);
    const bytes = range ? source.bytes.subarray(range.first, range.last + 1) : source.bytes;
    const etag = await s3.uploads.putPart(uploadOf(call), number, bytes);
    return xmlReply('CopyPartResult', { ETag: etag, LastModified: new Date(source.version.modifiedAt) });
  }
  const { bytes, checksums } = payloadOf(request);
  return {
    status: 200,
    headers: { etag: await s3.uploads.putPart(uploadOf(call), number, bytes), ...checksums },
  };
}

async function completeUpload(call: Call): Promise<WireReply> {
  const { s3, request, address } = call;
  const parts = elementsIn(documentIn(request.body, 'CompleteMultipartUpload'), 'Part').map((part) => ({
    number: Number(textIn(part, 'PartNumber')),
    etag: textIn(part, 'ETag') ?? '',
  }));
  if (parts.length === 0) throw malformed();
  const version = await s3.uploads.complete(uploadOf(call), parts, { precondition: writeCondition(request) });
  const location = `http://${headerOf(request, 'host')}${request.path}`;
  const result = { Location: location, Bucket: address.bucket, Key: address.key, ETag: version.etag };
  return xmlReply('CompleteMultipartUploadResult', result, versionHeader(version));
}

export const OBJECT_ROUTES: Routes = {
  PUT: putObject,
  HEAD: async ({ s3, request, address }) => objectReply(request, await s3.objects.head(address)),

  async GET({ s3, request, address }) {
    const { version, bytes } = await s3.objects.get(address);
    return objectReply(request, version, bytes);
  },

  async DELETE({ s3, request, address }) {
    if (headerOf(request, 'if-match')) throw notImplemented('A conditional delete');
    const { versionId, deleteMarker } = await s3.objects.delete(address);
    const headers = {
      ...(versionId && { 'x-amz-version-id': versionId }),
      ...(deleteMarker && { 'x-amz-delete-marker': 'true' }),
    };
    return { status: 204, headers };
  },

  // No object can be given tags. The AWS CLI asks for them before it copies a large one.
  async 'GET tagging'({ s3, address }) {
    await s3.objects.head(address);
    return xmlReply('Tagging', { TagSet: {} });
  },

  async 'POST uploads'({ s3, request, address }) {
    const uploadId = await s3.uploads.begin(address, headersToKeep(request));
    return xmlReply('InitiateMultipartUploadResult', {
      Bucket: address.bucket,
      Key: address.key,
      UploadId: uploadId,
    });
  },

  'PUT partNumber uploadId': putPart,
  'POST uploadId': completeUpload,

  async 'DELETE uploadId'(call) {
    await call.s3.uploads.abort(uploadOf(call));
    return NO_CONTENT;
  },
};
