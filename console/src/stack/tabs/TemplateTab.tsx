import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { useQuery } from '../../api/hooks.ts';
import { Code, readable } from '../../ui/Code.tsx';
import { Choice, useSetting } from '../../ui/Filter.tsx';
import { Awaiting, Empty } from '../../ui/Notice.tsx';
import type { StackProps } from '../use-stack.ts';

const STAGES = [
  { value: '', label: 'As written' },
  { value: 'processed', label: 'After transforms' },
];

export function TemplateTab({ stack }: StackProps): ReactElement {
  const [stage, setStage] = useSetting('stage');
  const loaded = useQuery(`${stack.id} ${stack.revisionId}`, (client) =>
    Promise.all(
      (['Original', 'Processed'] as const).map(async (TemplateStage) => {
        const { TemplateBody } = await client.cloudFormation('GetTemplate', {
          StackName: stack.id,
          TemplateStage,
        });
        return TemplateBody ?? '';
      }),
    ),
  );
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  const [original = '', processed = ''] = loaded.data;
  if (original === '') return <Empty title="No template has been deployed yet" />;
  return (
    <>
      <div className="row">
        {processed !== original && (
          <Choice label="Stage" options={STAGES} value={stage} onChange={setStage} />
        )}
        {stack.status !== 'DELETE_COMPLETE' && (
          <Link className="button" href={`/composer/${stack.name}`}>
            Edit in composer
          </Link>
        )}
      </div>
      <Code label="Template" text={readable(stage === 'processed' ? processed : original)} isNumbered />
    </>
  );
}
