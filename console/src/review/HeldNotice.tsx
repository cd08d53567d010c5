import type { ReactElement, ReactNode } from 'react';
import type { HeldCommit } from '../../../src/model/held-commit.ts';
import { Notice } from '../ui/Notice.tsx';

/** As `formwork sync` prints a commit. */
const SHORT_LENGTH = 12;

interface HeldNoticeProps {
  readonly held: HeldCommit;
  /** What the reader can do about it. */
  readonly children: ReactNode;
}

export function HeldNotice({ held, children }: HeldNoticeProps): ReactElement {
  return (
    <Notice tone="warn" title={`Git sync holds commit ${held.commit.slice(0, SHORT_LENGTH)}`}>
      <p>{held.objections}</p>
      <p>{children}</p>
    </Notice>
  );
}
