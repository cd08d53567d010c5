import type { ReactNode } from 'react';
import type { TypeDescription } from '../../../../src/features/composer/types.ts';
import type { Path } from '../../../../src/template/json.ts';
import { Badge } from '../../ui/Badge.tsx';
import { consequenceOf } from '../types/properties.ts';

interface MarkProps {
  readonly type?: TypeDescription;
  readonly path: Path;
}

/** It is shown once, at the outermost value that it holds for. */
export function ConsequenceMark({
  type,
  path,
  isInTree,
}: MarkProps & { readonly isInTree?: boolean }): ReactNode {
  const consequence = type && consequenceOf(type, path);
  if (!consequence || (isInTree && consequence === consequenceOf(type, path.slice(0, -1)))) return null;
  return (
    <Badge tone="warn" icon={consequence === 'May interrupt' ? 'warn' : 'swap'}>
      {consequence}
    </Badge>
  );
}
