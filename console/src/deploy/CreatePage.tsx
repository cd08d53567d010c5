import type { ReactElement } from 'react';
import { STACKS_CRUMB } from '../stack/use-stack.ts';
import { Heading } from '../ui/Heading.tsx';
import { DeployForm } from './DeployForm.tsx';
import { handedOver } from './handover.ts';

export default function CreatePage(): ReactElement {
  const initial = handedOver() ?? { template: '' };
  return (
    <div className="page slim">
      <Heading
        title={initial.toImport ? 'Import into a new stack' : 'Create a stack'}
        trail={[STACKS_CRUMB]}
      />
      <DeployForm initial={initial} />
    </div>
  );
}
