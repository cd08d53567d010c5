import type { ReactNode } from 'react';
import type { ReviewView } from '../../../src/features/console/review/review.ts';
import { Notice } from '../ui/Notice.tsx';

export interface ReviewProps {
  readonly review: ReviewView;
}

/** What validation found when the change set was made. */
export function Findings({ review }: ReviewProps): ReactNode {
  return review.findings.map(({ logicalId, mode, reason }, at) => (
    <Notice
      key={at}
      tone={mode === 'FAIL' ? 'danger' : 'warn'}
      title={`Validation ${mode === 'FAIL' ? 'fails' : 'warns of'} ${logicalId}`}
    >
      <p>{reason}</p>
    </Notice>
  ));
}
