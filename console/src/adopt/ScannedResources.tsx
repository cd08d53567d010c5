import { useState, type ReactElement } from 'react';
import { useLocation } from 'wouter';
import { counted } from '../../../src/cli/plan/output/wording.ts';
import { allPages, type Client, type OutputOf } from '../api/client.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { Confirm } from '../ui/Confirm.tsx';
import { Field } from '../ui/Field.tsx';
import { Choice, matches, SearchBox, useSetting } from '../ui/Filter.tsx';
import { Awaiting, Empty } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { addressOf, identifierOf } from './adopting.ts';

type Resource = NonNullable<OutputOf<'ListResourceScanResources'>['Resources']>[number];

function keyOf(resource: Resource): string {
  return `${resource.ResourceType} ${identifierOf(resource)}`;
}

interface GenerateProps {
  readonly resources: readonly Resource[];
  readonly onClose: () => void;
}

function GenerateDialog({ resources, onClose }: GenerateProps): ReactElement {
  const [, navigate] = useLocation();
  const [name, setName] = useState('');
  const generate = async (client: Client): Promise<void> => {
    const { GeneratedTemplateId } = await client.cloudFormation('CreateGeneratedTemplate', {
      GeneratedTemplateName: name.trim(),
      Resources: resources.map(({ ResourceType, ResourceIdentifier }) => ({
        ResourceType,
        ResourceIdentifier,
      })),
    });
    navigate(addressOf('generatedTemplate', GeneratedTemplateId));
  };
  return (
    <Confirm
      title={`Write a template for ${counted(resources.length, 'resource')}`}
      verb="Write"
      isReady={name.trim() !== ''}
      act={generate}
      onClose={onClose}
    >
      <Field label="Template name" hint="The resources are only read. Nothing is imported yet.">
        {(control) => (
          <input
            {...control}
            autoComplete="off"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        )}
      </Field>
    </Confirm>
  );
}

export function ScannedResources({ scanId: ResourceScanId }: { readonly scanId: string }): ReactElement {
  const { canWrite } = useServer().session;
  const [search] = useSetting('q');
  const [shown, show] = useSetting('show');
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const [isGenerating, setGenerating] = useState(false);
  const loaded = useQuery(ResourceScanId, (client) =>
    allPages(
      (NextToken) => client.cloudFormation('ListResourceScanResources', { ResourceScanId, NextToken }),
      (page) => page.Resources,
    ),
  );
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  const free = loaded.data.filter(({ ManagedByStack }) => !ManagedByStack);
  const managed = loaded.data.filter(({ ManagedByStack }) => ManagedByStack);
  const rows = (shown === 'managed' ? managed : free).filter((each) => matches(search, keyOf(each)));
  const canChoose = canWrite && shown !== 'managed';
  const toggle = (key: string): void => {
    const next = new Set(chosen);
    if (!next.delete(key)) next.add(key);
    setChosen(next);
  };
  const choosable = (resource: Resource): ReactElement => (
    <label className="check">
      <input type="checkbox" checked={chosen.has(keyOf(resource))} onChange={() => toggle(keyOf(resource))} />
      <span className="mono">{identifierOf(resource)}</span>
    </label>
  );
  const columns: Column<Resource>[] = [
    {
      title: 'Resource',
      cell: canChoose ? choosable : (resource) => <span className="mono">{identifierOf(resource)}</span>,
    },
    { title: 'Type', width: '34%', cell: ({ ResourceType }) => ResourceType },
  ];
  const options = [
    { value: '', label: 'In no stack', count: free.length },
    { value: 'managed', label: 'In a stack', count: managed.length },
  ];
  return (
    <>
      <div className="row">
        <SearchBox label="Search resources" />
        <Choice label="Show" options={options} value={shown} onChange={show} />
        {canChoose && (
          <div className="row push">
            <button
              className="button"
              disabled={rows.length === 0 && chosen.size === 0}
              onClick={() => setChosen(new Set(chosen.size > 0 ? [] : rows.map(keyOf)))}
            >
              {chosen.size > 0 ? `Clear ${chosen.size} chosen` : 'Choose all'}
            </button>
            <button
              className="button primary"
              disabled={chosen.size === 0}
              onClick={() => setGenerating(true)}
            >
              Write a template…
            </button>
          </div>
        )}
      </div>
      {rows.length === 0 ? (
        <Empty title="No resource to show" />
      ) : (
        <Table label="Scanned resources" columns={columns} rows={rows} keyOf={keyOf} />
      )}
      {isGenerating && (
        <GenerateDialog
          resources={free.filter((each) => chosen.has(keyOf(each)))}
          onClose={() => setGenerating(false)}
        />
      )}
    </>
  );
}
