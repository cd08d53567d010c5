import type { Place } from '../template/place.ts';
import type { Tag } from './provider.ts';
import type { Row } from './row.ts';

/** One look at all that an account has in a region. Its id is its ARN. */
export interface Scan extends Row {
  readonly place: Place;
  readonly token?: string;
  /** The type patterns of a partial scan. */
  readonly filter?: readonly string[];
  readonly status: 'IN_PROGRESS' | 'COMPLETE' | 'FAILED' | 'EXPIRED';
  readonly reason?: string;
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly typeCount: number;
  /** The types that are not listed to their end yet. */
  readonly remaining: readonly { readonly type: string; readonly nextToken?: string }[];
  readonly typesFound: readonly string[];
  /** The types that the cloud would not list, with the first of its reasons. */
  readonly unlisted: readonly string[];
  readonly firstRefusal?: string;
  readonly listedCount: number;
  readonly readCount: number;
}

/** What a scan keeps of a resource. Of its properties it keeps only digests, since they may hold secrets. */
export interface ScannedResource extends Row {
  readonly scanId: string;
  readonly type: string;
  readonly identifier: string;
  readonly physicalId: string;
  readonly tags: readonly Tag[];
  /** Set where its tags name a stack that another CloudFormation keeps. */
  readonly isManagedElsewhere: boolean;
  /** Digests of the texts by which other resources may name it. */
  readonly handles: readonly string[];
  /** Digests of the texts by which it may name others. */
  readonly mentions: readonly string[];
}
