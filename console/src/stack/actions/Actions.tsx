import { useState, type ReactElement, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { StackView } from '../../../../src/features/console/stack-view.ts';
import { useServer } from '../../api/hooks.ts';
import { addressOf, type StackProps } from '../use-stack.ts';
import { DeleteDialog } from './DeleteDialog.tsx';
import { CancelDialog, ContinueDialog, ProtectDialog, RollBackDialog, type DialogProps } from './dialogs.tsx';

interface Action {
  readonly label: string;
  readonly Dialog: (props: DialogProps) => ReactElement;
  readonly isUrged?: boolean;
}

const UPDATABLE =
  /^(?:(?:CREATE|UPDATE|IMPORT|UPDATE_ROLLBACK|IMPORT_ROLLBACK)_COMPLETE|(?:CREATE|UPDATE)_FAILED)$/;
const DELETABLE = /^(?:CREATE|REVIEW)_IN_PROGRESS$|_COMPLETE$|_FAILED$/;

function actionsOn({ status, isProtected }: StackView): Action[] {
  const actions = [
    status === 'UPDATE_IN_PROGRESS' && { label: 'Cancel update', Dialog: CancelDialog },
    status === 'UPDATE_ROLLBACK_FAILED' && {
      label: 'Continue rollback',
      Dialog: ContinueDialog,
      isUrged: true,
    },
    /^(?:CREATE|UPDATE)_FAILED$/.test(status) && { label: 'Roll back', Dialog: RollBackDialog },
    status !== 'DELETE_IN_PROGRESS' && {
      label: isProtected ? 'Unprotect' : 'Protect',
      Dialog: ProtectDialog,
    },
    DELETABLE.test(status) && { label: 'Delete', Dialog: DeleteDialog },
  ];
  return actions.filter((action) => action !== false);
}

/** What can be done with a stack in its present status. A nested stack is changed through its root. */
export function Actions({ stack }: StackProps): ReactNode {
  const [chosen, choose] = useState<Action>();
  const { canWrite } = useServer().session;
  const isOwn = stack.parentId === undefined;
  if (!canWrite || !isOwn || stack.status === 'DELETE_COMPLETE') return null;
  return (
    <>
      {actionsOn(stack).map((action) => (
        <button
          key={action.label}
          className={action.isUrged ? 'button primary' : 'button'}
          onClick={() => choose(action)}
        >
          {action.label}
        </button>
      ))}
      {UPDATABLE.test(stack.status) && (
        <Link className="button primary" href={addressOf(stack, 'update')}>
          Update
        </Link>
      )}
      {chosen && <chosen.Dialog stack={stack} onClose={() => choose(undefined)} />}
    </>
  );
}
