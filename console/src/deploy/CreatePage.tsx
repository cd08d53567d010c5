import type { ReactElement } from 'react';
import { STACKS_CRUMB } from '../stack/use-stack.ts';
import { Heading } from '../ui/Heading.tsx';
import { DeployForm } from './DeployForm.tsx';
import { handedOver } from './handover.ts';

export default function CreatePage(): ReactElement {
  return (
    <div className="page slim">
      <Heading title="Create a stack" trail={[STACKS_CRUMB]} />
      <DeployForm initial={handedOver() ?? { template: '' }} />
    </div>
  );
}
