import { useState, type ReactElement } from 'react';
import { useLocation } from 'wouter';
import type { ReviewView } from '../../../src/features/console/review/review.ts';
import type { Client } from '../api/client.ts';
import { useAction, useServer } from '../api/hooks.ts';
import { withdraw } from '../deploy/propose.ts';
import { addressOf } from '../stack/use-stack.ts';
import { Confirm } from '../ui/Confirm.tsx';
import { ErrorNotice, Notice } from '../ui/Notice.tsx';
import { headlineOf, VERDICTS } from './verdicts.ts';

interface DecisionProps {
  readonly review: ReviewView;
  /** Called before the change set is deleted, and again if it could not be. */
  readonly onDiscarding: (isDiscarding: boolean) => void;
}

const OUTDATED = 'The plan has changed since you opened it, so nothing was executed. Read it again.';

/** Executes a change set or discards it. Whatever may destroy data needs the stack's name typed. */
export function Decision({ review, onDiscarding }: DecisionProps): ReactElement {
  const { id, stack, plan, onStackFailure } = review;
  const [, navigate] = useLocation();
  const { live } = useServer();
  const { run, error, isBusy } = useAction();
  const [isConfirming, setConfirming] = useState(false);
  const [keeps, setKeeps] = useState(
    review.disablesRollback || /^(?:CREATE|UPDATE)_FAILED$/.test(stack.status),
  );
  const isDangerous = plan?.verdict === 'destructive' || plan?.verdict === 'will-fail';

  const execute = async (client: Client): Promise<void> => {
    // A change set stays executable when an export that it imports, or a template behind a URL, is changed.
    const { plan: latest } = await client.query('review', { id });
    if (latest && JSON.stringify(latest) !== JSON.stringify(plan)) {
      live.refresh();
      throw new Error(OUTDATED);
    }
    const DisableRollback = onStackFailure === undefined ? keeps : undefined;
    await client.cloudFormation('ExecuteChangeSet', { ChangeSetName: id, DisableRollback });
    navigate(addressOf(stack));
  };
  const discard = async (client: Client): Promise<void> => {
    onDiscarding(true);
    const fate = await withdraw(client, id, stack.id).finally(() => onDiscarding(false));
    navigate(fate === 'deleted' ? '/stacks' : addressOf(stack, 'change-sets'), { replace: true });
  };
  return (
    <div className="decision column tight">
      <ErrorNotice error={error} />
      <div className="row">
        {plan && onStackFailure === undefined && (
          <label className="check muted">
            <input type="checkbox" checked={keeps} onChange={() => setKeeps(!keeps)} />
            If it fails, do not roll back
          </label>
        )}
        <div className="row push">
          <button className="button" onClick={() => run(discard)}>
            Discard
          </button>
          {plan && (
            <button
              className={isDangerous ? 'button danger' : 'button primary'}
              aria-busy={isBusy}
              onClick={() => (isDangerous ? setConfirming(true) : run(execute))}
            >
              Execute{isDangerous && '…'}
            </button>
          )}
        </div>
      </div>
      {isConfirming && plan && (
        <Confirm
          title={`Execute on ${stack.name}?`}
          verb="Execute"
          nameToType={stack.name}
          act={execute}
          onClose={() => setConfirming(false)}
        >
          <Notice tone="danger" title={VERDICTS[plan.verdict].label}>
            <p>{headlineOf(plan)}</p>
          </Notice>
        </Confirm>
      )}
    </div>
  );
}
