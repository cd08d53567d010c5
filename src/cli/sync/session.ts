import type { Client } from '../client/connect.ts';
import type { SubmissionOptions } from '../daily/change-set.ts';
import type { Terminal } from '../output/terminal.ts';
import type { Bookmark } from './bookmark.ts';
import type { Mirror } from './mirror.ts';

export interface Session {
  readonly client: Client;
  readonly terminal: Terminal;
  readonly mirror: Mirror;
  readonly bookmark: Bookmark;
  readonly options: SubmissionOptions & { readonly deploymentFile: string };
}

/** How things stand with the branch's last commit. This is a public format. */
export interface Standing {
  readonly result: 'in-sync' | 'held' | 'failed';
  readonly commit: string;
  readonly reasons: readonly string[];
  /** For a commit that is held, the change set whose execution approves it. */
  readonly changeSetName?: string;
}

/** A mistake in a commit's own files. */
export class BadCommit extends Error {}
