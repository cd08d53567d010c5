import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { useQuery } from '../api/hooks.ts';
import { addressOf, STACKS_CRUMB, useStack, type StackProps } from '../stack/use-stack.ts';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting } from '../ui/Notice.tsx';
import { DeployForm } from './DeployForm.tsx';
import { handedOver } from './handover.ts';

function Update({ stack }: StackProps): ReactElement {
  const loaded = useQuery(stack.id, async (client) => {
    const { TemplateBody = '' } = await client.cloudFormation('GetTemplate', {
      StackName: stack.id,
      TemplateStage: 'Original',
    });
    return handedOver() ?? { template: TemplateBody };
  });
  return (
    <>
      <Heading
        title={`${handedOver()?.toImport ? 'Import into' : 'Update'} ${stack.name}`}
        trail={[STACKS_CRUMB, { label: stack.name, address: addressOf(stack) }]}
      >
        {!handedOver() && (
          <Link className="button" href={`/composer/${stack.name}`}>
            Edit in composer
          </Link>
        )}
      </Heading>
      {loaded.data ? <DeployForm initial={loaded.data} stack={stack} /> : <Awaiting loaded={loaded} />}
    </>
  );
}

export default function UpdatePage(): ReactElement {
  const loaded = useStack();
  return (
    <div className="page slim">
      {loaded.data ? <Update stack={loaded.data} /> : <Awaiting loaded={loaded} />}
    </div>
  );
}
