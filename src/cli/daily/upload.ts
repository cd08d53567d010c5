import { createHash } from 'node:crypto';
import type { BucketLocationConstraint, S3 } from '@aws-sdk/client-s3';
import { documentOf } from '../../features/rehearsal/local-templates.ts';
import { withSnippetsAt, withValueAt } from '../../features/rehearsal/snippet-locations.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import type { TemplateSource } from '../../plan/offline/inputs.ts';
import { isJsonList, isJsonObject, isScalar, type Json, type Path } from '../../template/json.ts';
import { QUOTAS } from '../../template/limits.ts';
import { urlSuffixOf } from '../../template/place.ts';
import type { Client } from '../client/connect.ts';

interface Reference {
  readonly logicalId: string;
  readonly url: string;
  readonly path: Path;
}

/** A `TemplateURL` that is written out, or the branches of an `Fn::If` that are. */
function urlsIn(node: Json | undefined, path: Path, logicalId: string): Reference[] {
  if (typeof node === 'string') return [{ logicalId, url: node, path }];
  const choice = isJsonObject(node) ? node['Fn::If'] : undefined;
  if (!isJsonList(choice)) return [];
  return [1, 2].flatMap((at) => urlsIn(choice[at], [...path, 'Fn::If', at], logicalId));
}

/** At any depth, since a loop may hold the resource. */
function childrenIn(node: Json | undefined, path: Path): Reference[] {
  if (node === undefined || node === null || isScalar(node)) return [];
  if (isJsonObject(node) && node.Type === STACK_TYPE && isJsonObject(node.Properties)) {
    return urlsIn(node.Properties.TemplateURL, [...path, 'Properties', 'TemplateURL'], String(path.at(-1)));
  }
  const members = isJsonList(node) ? [...node.entries()] : Object.entries(node);
  return members.flatMap(([key, member]) => childrenIn(member, [...path, key]));
}

/** Puts in S3 what a request cannot carry: nested templates, snippets, and a template that is too large. */
export class Uploader {
  private opened?: Promise<{ readonly s3: S3; readonly bucket: string }>;

  constructor(
    private readonly client: Client,
    private readonly givenBucket: string | undefined,
  ) {}

  async templateInput(source: TemplateSource): Promise<{ TemplateBody: string } | { TemplateURL: string }> {
    const text = await this.packaged(source, []);
    return Buffer.byteLength(text) <= QUOTAS.inlineBytes
      ? { TemplateBody: text }
      : { TemplateURL: await this.urlOf(text) };
  }

  /** A template that names no local file is sent as it is written. */
  private async packaged(source: TemplateSource, ancestors: readonly string[]): Promise<string> {
    if (ancestors.includes(source.name)) {
      throw new Error(`${source.name}: It includes itself, by way of ${ancestors.join(', ')}.`);
    }
    const original = documentOf(source);
    const moved = await withSnippetsAt(original, async (location) => {
      const snippet = await source.snippet(location);
      if (snippet === undefined) return location;
      const { bucket, key } = await this.put(snippet);
      return `s3://${bucket}/${key}`;
    });
    let document: Json = moved ?? original;
    for (const { path, ...reference } of childrenIn(original.Resources, ['Resources'])) {
      const child = await source.child(reference);
      if (!child) continue;
      const text = await this.packaged(child, [...ancestors, source.name]);
      document = withValueAt(document, path, await this.urlOf(text));
    }
    return document === original ? source.text : JSON.stringify(document);
  }

  private async urlOf(text: string): Promise<string> {
    const { region } = this.client.target;
    const { bucket, key } = await this.put(text);
    return `https://s3.${region}.${urlSuffixOf(region)}/${bucket}/${key}`;
  }

  /** The key is the content's hash, so a URL changes when its template does, and a rollback finds the old one. */
  private async put(text: string): Promise<{ bucket: string; key: string }> {
    const { s3, bucket } = await (this.opened ??= this.open());
    const key = `formwork/${createHash('sha256').update(text).digest('hex')}.template`;
    await s3.putObject({ Bucket: bucket, Key: key, Body: text }).catch((error: Error) => {
      throw new Error(`A template could not be uploaded to the bucket ${bucket}: ${error.message}`);
    });
    return { bucket, key };
  }

  private async open(): Promise<{ s3: S3; bucket: string }> {
    const { client, givenBucket } = this;
    const { kind, region } = client.target;
    const s3 = await client.s3();
    if (givenBucket !== undefined) return { s3, bucket: givenBucket };
    if (kind === 'aws')
      throw new Error('This template is large or names local files, so it needs uploading. Give --bucket.');
    const { Account } = await (await client.sts()).getCallerIdentity({});
    const bucket = `formwork-templates-${Account}-${region}`;
    const CreateBucketConfiguration =
      region === 'us-east-1' ? undefined : { LocationConstraint: region as BucketLocationConstraint };
    await s3.createBucket({ Bucket: bucket, CreateBucketConfiguration }).catch((error: Error) => {
      if (error.name !== 'BucketAlreadyOwnedByYou') throw error;
    });
    return { s3, bucket };
  }
}
