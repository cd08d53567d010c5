export interface ObjectAddress {
  readonly bucket: string;
  readonly key: string;
  readonly versionId?: string;
}

const S3_HOST = String.raw`s3(?:[.-][a-z0-9.-]+)?\.amazonaws\.(?:com|com\.cn|eu)`;
const OWN_HOST = String.raw`localhost|127(?:\.\d+){3}|\[::1\]`;
const PATH_STYLE = new RegExp(`^(?:${S3_HOST}|s3\\.localhost|${OWN_HOST})$`);
const HOST_STYLE = new RegExp(`^(.+?)\\.(?:${S3_HOST}|(?:s3\\.)?localhost)$`);
const LONGEST_URL = 5120;

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** The S3 object that a URL names. It is taken apart by hand because `URL` would resolve a `..` in the key. */
export function objectNamedBy(url: string): ObjectAddress | undefined {
  if (url.length > LONGEST_URL) return undefined;
  const [, host = '', path = '', query] =
    /^https?:\/\/([^/]+?)(?::\d+)?\/([^?]+)(?:\?(.*))?$/.exec(url) ?? [];
  const versionId = new URLSearchParams(query).get('versionId') ?? undefined;
  if (PATH_STYLE.test(host)) {
    const [, bucket, key] = /^([^/]+)\/(.+)$/.exec(path) ?? [];
    return bucket && key ? { bucket, key: decoded(key), versionId } : undefined;
  }
  const bucket = HOST_STYLE.exec(host)?.[1];
  return bucket === undefined ? undefined : { bucket, key: decoded(path), versionId };
}

/** The S3 object that `s3://BUCKET/KEY` names. */
export function objectAtUri(uri: string): ObjectAddress | undefined {
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)$/.exec(uri) ?? [];
  return bucket && key ? { bucket, key } : undefined;
}
