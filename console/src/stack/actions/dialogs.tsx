import { useState, type ReactElement } from 'react';
import { Checklist, Confirm } from '../../ui/Confirm.tsx';
import type { StackProps } from '../use-stack.ts';

export interface DialogProps extends StackProps {
  readonly onClose: () => void;
}

export function CancelDialog({ stack, onClose }: DialogProps): ReactElement {
  return (
    <Confirm
      title={`Cancel the update of ${stack.name}?`}
      verb="Cancel update"
      onClose={onClose}
      act={(client) => client.cloudFormation('CancelUpdateStack', { StackName: stack.id })}
    >
      <p>The calls that are under way will end, and then the stack is rolled back.</p>
    </Confirm>
  );
}

export function ContinueDialog({ stack, onClose }: DialogProps): ReactElement {
  const [skipped, setSkipped] = useState<string[]>([]);
  return (
    <Confirm
      title={`Continue the rollback of ${stack.name}?`}
      verb="Continue rollback"
      onClose={onClose}
      act={(client) =>
        client.cloudFormation('ContinueUpdateRollback', { StackName: stack.id, ResourcesToSkip: skipped })
      }
    >
      <p>
        What failed is tried again. A resource that you skip is left as it is, and may then differ from the
        template.
      </p>
      <Checklist legend="Skip" names={stack.skippable} chosen={skipped} onChange={setSkipped} />
    </Confirm>
  );
}

export function RollBackDialog({ stack, onClose }: DialogProps): ReactElement {
  return (
    <Confirm
      title={`Roll back ${stack.name}?`}
      verb="Roll back"
      nameToType={stack.name}
      onClose={onClose}
      act={(client) => client.cloudFormation('RollbackStack', { StackName: stack.id })}
    >
      <p>
        The stack returns to the last template that was deployed in full, and what was created since is
        deleted. If there is no such template, the stack itself is deleted.
      </p>
    </Confirm>
  );
}

export function ProtectDialog({ stack, onClose }: DialogProps): ReactElement {
  // What was asked for must not turn into its opposite if someone else gets there first.
  const [protects] = useState(!stack.isProtected);
  const verb = protects ? 'Protect' : 'Unprotect';
  return (
    <Confirm
      title={`${verb} ${stack.name}?`}
      verb={verb}
      onClose={onClose}
      act={(client) =>
        client.cloudFormation('UpdateTerminationProtection', {
          StackName: stack.id,
          EnableTerminationProtection: protects,
        })
      }
    >
      <p>
        {protects
          ? 'With termination protection, nobody can delete this stack. An update can still replace or remove its resources: a stack policy guards against that.'
          : 'Without termination protection, anyone who can write can delete this stack.'}
      </p>
    </Confirm>
  );
}
