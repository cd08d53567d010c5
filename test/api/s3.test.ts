import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { S3 } from '@aws-sdk/client-s3';
import { expect, onTestFinished, test } from 'vitest';
import { checksumOf } from '../../src/api/s3/checksums.ts';
import { s3Endpoint } from '../../src/api/s3/endpoint.ts';
import { HERE, OTHER_ACCOUNT, resultOf, simulation } from '../providers/simulation.ts';

const Bucket = 'shop';

/** The real SDK against the endpoint alone, with a stack's bucket in the cloud. */
async function start() {
  const { cloud, create, store } = simulation();
  const endpoint = s3Endpoint(cloud);
  const server = createServer((incoming, response) => {
    const { method = '', url = '', headers } = incoming;
    const [path = '', query] = url.split('?');
    const account = /Credential=(\d+)/.exec(headers.authorization ?? '')?.[1] ?? '';
    const caller = { ...HERE, account, accessKeyId: account };
    void buffer(incoming)
      .then((body) =>
        endpoint.answer({ id: 'id', method, path, query: new URLSearchParams(query), headers, body, caller }),
      )
      .catch((error) => endpoint.refuse(error, 'id'))
      .then((reply) => response.writeHead(reply.status, reply.headers).end(reply.body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const clientFor = ({ account, region }: typeof HERE) =>
    new S3({
      endpoint: url,
      region,
      forcePathStyle: true,
      maxAttempts: 1,
      credentials: { accessKeyId: account, secretAccessKey: 'x' },
    });
  const s3 = clientFor(HERE);
  const bucket = await create('AWS::S3::Bucket', { BucketName: Bucket });
  const text = async (Key: string, more = {}) =>
    (await s3.getObject({ Bucket, Key, ...more })).Body!.transformToString();
  return { s3, clientFor, cloud, store, bucket, text };
}

test('a bucket that holds an object cannot be deleted', async () => {
  const { s3, cloud, bucket, store } = await start();
  await s3.putObject({ Bucket, Key: 'empty', Body: new Uint8Array() });
  expect(await cloud.holdsContent(bucket.address)).toBe(true);
  expect(await bucket.delete()).toMatchObject({ message: 'The bucket you tried to delete is not empty' });
  await expect(s3.deleteBucket({ Bucket })).rejects.toMatchObject({ name: 'BucketNotEmpty' });
  await s3.deleteObject({ Bucket, Key: 'empty' });
  await s3.createMultipartUpload({ Bucket, Key: 'unfinished' });
  resultOf(await bucket.delete());
  await expect(s3.listObjectsV2({ Bucket })).rejects.toMatchObject({ name: 'NoSuchBucket' });
  expect(await store.spaces('')).toEqual([]);
});

test('a bucket belongs to one account, and its name to all', async () => {
  const { s3, clientFor, cloud } = await start();
  await s3.createBucket({ Bucket: 'irish', CreateBucketConfiguration: { LocationConstraint: 'eu-west-1' } });
  await s3.putObject({ Bucket, Key: 'key', Body: 'x' });
  expect((await s3.getBucketLocation({ Bucket: 'irish' })).LocationConstraint).toBe('eu-west-1');
  expect((await s3.listBuckets({})).Buckets).toMatchObject([{ Name: 'irish' }, { Name: Bucket }]);
  await expect(s3.createBucket({ Bucket: 'irish' })).rejects.toMatchObject({
    name: 'BucketAlreadyOwnedByYou',
  });
  const stranger = clientFor(OTHER_ACCOUNT);
  await expect(stranger.createBucket({ Bucket })).rejects.toMatchObject({ name: 'BucketAlreadyExists' });
  await expect(stranger.getObject({ Bucket, Key: 'key' })).rejects.toMatchObject({ name: 'AccessDenied' });
  expect(await cloud.readObject(OTHER_ACCOUNT, Bucket, 'key')).toBeUndefined();
});

test('an object keeps its content and headers, and is read by range and copied', async () => {
  const { s3, text } = await start();
  const Key = 'a b/<&>+é%.txt';
  const { ETag } = await s3.putObject({
    Bucket,
    Key,
    Body: '0123456789',
    ContentType: 'text/plain',
    Metadata: { by: 'me' },
  });
  await s3.copyObject({ Bucket, Key: 'copy', CopySource: `${Bucket}/${encodeURIComponent(Key)}` });
  expect(await s3.headObject({ Bucket, Key: 'copy' })).toMatchObject({
    ETag,
    ContentLength: 10,
    ContentType: 'text/plain',
    Metadata: { by: 'me' },
  });
  expect([await text(Key, { Range: 'bytes=2-4' }), await text(Key, { Range: 'bytes=-2' })]).toEqual([
    '234',
    '89',
  ]);
  await expect(text(Key, { Range: 'bytes=10-' })).rejects.toMatchObject({ name: 'InvalidRange' });
  await expect(s3.putObject({ Bucket, Key, Body: 'x', IfNoneMatch: '*' })).rejects.toMatchObject({
    name: 'PreconditionFailed',
  });
  await s3.deleteObjects({ Bucket, Delete: { Objects: [{ Key }, { Key: 'copy' }] } });
  await expect(text(Key)).rejects.toMatchObject({ name: 'NoSuchKey' });
});

test('a streamed body is unframed, and a wrong checksum stores nothing', async () => {
  const { s3, text } = await start();
  const chunks = ['a'.repeat(70_000), '\r\n0\r\n'];
  await s3.putObject({
    Bucket,
    Key: 'stream',
    Body: Readable.from(chunks.map((each) => Buffer.from(each))),
    ContentLength: 70_005,
  });
  expect(await text('stream')).toBe(chunks.join(''));
  expect((await s3.headObject({ Bucket, Key: 'stream' })).ContentEncoding).toBeUndefined();
  const ChecksumSHA256 = createHash('sha256').update('other').digest('base64');
  await expect(s3.putObject({ Bucket, Key: 'stream', Body: 'x', ChecksumSHA256 })).rejects.toMatchObject({
    name: 'BadDigest',
  });
  expect(await text('stream')).toBe(chunks.join(''));
});

test.each([
  ['crc32', 'cbf43926'],
  ['crc32c', 'e3069283'],
  ['crc64nvme', 'ae8b14860a799888'],
])('%s gives its published check value', (algorithm, hex) => {
  expect(checksumOf(algorithm, Buffer.from('123456789'))).toBe(Buffer.from(hex, 'hex').toString('base64'));
});

test('a listing groups by delimiter, across pages', async () => {
  const { s3 } = await start();
  for (const Key of ['a', 'b/1', 'b/2', 'c d', 'e/1']) await s3.putObject({ Bucket, Key, Body: 'x' });
  const seen: unknown[] = [];
  let ContinuationToken: string | undefined;
  do {
    const page = await s3.listObjectsV2({
      Bucket,
      Delimiter: '/',
      MaxKeys: 1,
      EncodingType: 'url',
      ContinuationToken,
    });
    seen.push(page.Contents?.[0]?.Key ?? page.CommonPrefixes?.[0]?.Prefix);
    ContinuationToken = page.NextContinuationToken;
  } while (ContinuationToken);
  expect(seen).toEqual(['a', 'b/', 'c%20d', 'e/']);
  expect((await s3.listObjects({ Bucket, Prefix: 'b/', Marker: 'b/1' })).Contents).toMatchObject([
    { Key: 'b/2', Size: 1 },
  ]);
});

test('a multipart upload joins its parts', async () => {
  const { s3, text, store } = await start();
  const upload = {
    Bucket,
    Key: 'big',
    UploadId: (await s3.createMultipartUpload({ Bucket, Key: 'big' })).UploadId,
  };
  const Parts: { PartNumber: number; ETag?: string }[] = [];
  for (const [at, Body] of ['a'.repeat(5 * 1024 * 1024), 'b', 'c'].entries()) {
    Parts.push({
      PartNumber: at + 1,
      ETag: (await s3.uploadPart({ ...upload, PartNumber: at + 1, Body })).ETag,
    });
  }
  await expect(s3.completeMultipartUpload({ ...upload, MultipartUpload: { Parts } })).rejects.toMatchObject({
    name: 'EntityTooSmall',
  });
  const { ETag } = await s3.completeMultipartUpload({
    ...upload,
    MultipartUpload: { Parts: Parts.slice(0, 2) },
  });
  expect(ETag).toMatch(/-2"$/);
  expect(await text('big', { Range: 'bytes=-3' })).toBe('aab');
  expect(await store.spaces('s3-parts')).toEqual([]);
});

test('versioning keeps what is overwritten or deleted', async () => {
  const { s3, text, bucket, cloud } = await start();
  await s3.putBucketVersioning({ Bucket, VersioningConfiguration: { Status: 'Enabled' } });
  expect((await bucket.live()).VersioningConfiguration).toEqual({ Status: 'Enabled' });
  const { VersionId } = await s3.putObject({ Bucket, Key: 'key', Body: 'old' });
  await s3.putObject({ Bucket, Key: 'key', Body: 'new' });
  await s3.deleteObject({ Bucket, Key: 'key' });
  expect((await s3.listObjectsV2({ Bucket })).KeyCount).toBe(0);
  expect(await text('key', { VersionId })).toBe('old');
  expect(await cloud.holdsContent(bucket.address)).toBe(true);

  const first = await s3.listObjectVersions({ Bucket, MaxKeys: 1 });
  const rest = await s3.listObjectVersions({
    Bucket,
    KeyMarker: first.NextKeyMarker,
    VersionIdMarker: first.NextVersionIdMarker,
  });
  const Objects = [...first.DeleteMarkers!, ...rest.Versions!].map((each) => ({
    Key: each.Key,
    VersionId: each.VersionId,
  }));
  await s3.deleteObjects({ Bucket, Delete: { Objects } });
  expect(await cloud.holdsContent(bucket.address)).toBe(false);
});

test("tags and encryption are the bucket's properties", async () => {
  const { s3, bucket } = await start();
  const byDefault = { SSEAlgorithm: 'aws:kms', KMSMasterKeyID: 'key' };
  resultOf(
    await bucket.update({
      BucketName: Bucket,
      BucketEncryption: { ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: byDefault }] },
    }),
  );
  expect((await s3.getBucketEncryption({ Bucket })).ServerSideEncryptionConfiguration?.Rules).toMatchObject([
    { ApplyServerSideEncryptionByDefault: byDefault },
  ]);
  await s3.putBucketTagging({ Bucket, Tagging: { TagSet: [{ Key: 'a&b', Value: '' }] } });
  const { TagSet } = await s3.getBucketTagging({ Bucket });
  expect(TagSet).toContainEqual({ Key: 'a&b', Value: '' });
  expect((await bucket.live()).Tags).toEqual(TagSet);
});

test('a subresource that is not built is refused, and touches nothing', async () => {
  const { s3, text } = await start();
  await expect(s3.deleteBucketPolicy({ Bucket })).rejects.toMatchObject({ name: 'NotImplemented' });
  await s3.putObject({ Bucket, Key: 'key', Body: 'kept' });
  await expect(s3.putObjectAcl({ Bucket, Key: 'key', ACL: 'private' })).rejects.toMatchObject({
    name: 'NotImplemented',
  });
  expect(await text('key')).toBe('kept');
});

test("a copy keeps its source's metadata, and is stored as its own request says", async () => {
  const { s3 } = await start();
  const source = { Bucket, Key: 'source' };
  await s3.putObject({ ...source, Body: 'text', Metadata: { colour: 'red' }, StorageClass: 'ONEZONE_IA' });
  const copied = async (settings) => {
    await s3.copyObject({ ...source, Key: 'copy', CopySource: `${Bucket}/source`, ...settings });
    return s3.headObject({ ...source, Key: 'copy' });
  };

  const settings = { StorageClass: 'STANDARD_IA', ServerSideEncryption: 'aws:kms', SSEKMSKeyId: 'key' };
  expect(await copied(settings)).toMatchObject({ ...settings, Metadata: { colour: 'red' } });
  expect((await copied({})).StorageClass).toBeUndefined();
});
