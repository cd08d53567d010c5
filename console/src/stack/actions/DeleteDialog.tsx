import { useState, type ReactElement } from 'react';
import { counted } from '../../../../src/cli/plan/output/wording.ts';
import type { Fate } from '../../../../src/features/console/deletion.ts';
import { anyOf, useQuery } from '../../api/hooks.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Checklist, Confirm } from '../../ui/Confirm.tsx';
import { Awaiting, Notice } from '../../ui/Notice.tsx';
import type { DialogProps } from './dialogs.tsx';

const FATES = {
  Delete: { tone: 'danger', words: 'Data is lost', order: 0 },
  Snapshot: { tone: 'warn', words: 'Snapshot only', order: 1 },
  Retain: { tone: 'ok', words: 'Kept', order: 2 },
} as const;

function Fates({ fates }: { readonly fates: readonly Fate[] }): ReactElement {
  const notable = fates
    .filter(({ disposal, holdsData }) => disposal !== 'Delete' || holdsData !== false)
    .sort((left, right) => FATES[left.disposal].order - FATES[right.disposal].order);
  const deleted = fates.filter(({ disposal }) => disposal !== 'Retain').length;
  return (
    <>
      <p>This deletes {counted(deleted, 'resource')}, and cannot be undone.</p>
      {notable.length > 0 && (
        <ul className="fates" aria-label="The fate of the data" tabIndex={notable.length > 6 ? 0 : undefined}>
          {notable.map(({ logicalId, type, disposal, holdsData }, at) => (
            <li key={at}>
              <Badge tone={FATES[disposal].tone}>
                {disposal === 'Delete' && holdsData === undefined
                  ? 'Data may be lost'
                  : FATES[disposal].words}
              </Badge>{' '}
              <strong>{logicalId}</strong> <span className="muted">{type}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function DeleteDialog({ stack, onClose }: DialogProps): ReactElement {
  const [kept, setKept] = useState<string[]>([]);
  const loaded = useQuery(
    stack.id,
    (client) => client.query('deletion', { stack: stack.id }),
    anyOf(stack.id),
  );
  const stuck =
    stack.status === 'DELETE_FAILED'
      ? stack.resources.filter(({ status }) => status === 'DELETE_FAILED')
      : [];
  const fates = loaded.data?.fates.map((fate): Fate =>
    kept.includes(fate.logicalId.split('/')[0] ?? '') ? { ...fate, disposal: 'Retain' } : fate,
  );
  return (
    <Confirm
      title={`Delete ${stack.name}?`}
      verb="Delete stack"
      nameToType={stack.name}
      isReady={fates !== undefined}
      onClose={onClose}
      act={(client) => client.cloudFormation('DeleteStack', { StackName: stack.id, RetainResources: kept })}
    >
      {stack.isProtected && <Notice tone="warn" title="This stack is protected. Unprotect it first." />}
      {fates ? <Fates fates={fates} /> : <Awaiting loaded={loaded} />}
      <Checklist
        legend="Keep, as an orphan"
        names={stuck.map(({ logicalId }) => logicalId)}
        chosen={kept}
        onChange={setKept}
      />
    </Confirm>
  );
}
