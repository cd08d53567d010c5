import type { ReactElement, ReactNode } from 'react';
import type { StackRow } from '../../../src/features/console/stack-list.ts';
import { Badge, StatusBadge } from '../ui/Badge.tsx';

export function DriftMark({ status = 'NOT_CHECKED' }: { readonly status?: string }): ReactElement {
  return status === 'NOT_CHECKED' ? (
    <span className="muted">Not checked</span>
  ) : (
    <StatusBadge status={status} />
  );
}

export function Protections({ stack }: { readonly stack: StackRow }): ReactNode {
  return (
    <>
      {stack.isProtected && (
        <Badge tone="neutral" icon="lock">
          Protected
        </Badge>
      )}
      {stack.hasPolicy && (
        <Badge tone="neutral" icon="shield">
          Policy
        </Badge>
      )}
    </>
  );
}
