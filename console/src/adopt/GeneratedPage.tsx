import { useState, type ReactElement } from 'react';
import { useLocation, useParams } from 'wouter';
import { counted } from '../../../src/cli/plan/output/wording.ts';
import type { Client, OutputOf } from '../api/client.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { handOver } from '../deploy/handover.ts';
import { Badge, StatusBadge } from '../ui/Badge.tsx';
import { Code } from '../ui/Code.tsx';
import { Confirm } from '../ui/Confirm.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, ErrorNotice } from '../ui/Notice.tsx';
import { Table, type Column } from '../ui/Table.tsx';
import { ADOPT_CRUMB, arnOf, concernsTemplates, identifierOf } from './adopting.ts';

type Generated = OutputOf<'DescribeGeneratedTemplate'> & { readonly text: string };
type Resource = NonNullable<Generated['Resources']>[number];

async function readGenerated(client: Client, GeneratedTemplateName: string): Promise<Generated> {
  const described = await client.cloudFormation('DescribeGeneratedTemplate', { GeneratedTemplateName });
  const { TemplateBody = '' } = await client.cloudFormation('GetGeneratedTemplate', {
    GeneratedTemplateName,
    Format: 'YAML',
  });
  return { ...described, text: TemplateBody };
}

function Reading({ resource }: { readonly resource: Resource }): ReactElement {
  const { ResourceStatus = '', ResourceStatusReason, Warnings = [] } = resource;
  const gaps = Warnings.flatMap(({ Properties = [] }) => Properties);
  return (
    <>
      {gaps.length > 0 ? (
        <Badge tone="warn">{counted(gaps.length, 'warning')}</Badge>
      ) : (
        <StatusBadge status={ResourceStatus} />
      )}
      <small>{ResourceStatusReason}</small>
      {gaps.map(({ PropertyPath, Description }, at) => (
        <small key={at}>
          <code>{PropertyPath}</code>: {Description}
        </small>
      ))}
    </>
  );
}

const COLUMNS: Column<Resource>[] = [
  {
    title: 'Resource',
    cell: (resource) => (
      <>
        <span className="name">{resource.LogicalResourceId}</span>{' '}
        <span className="muted">{resource.ResourceType}</span>
        <small className="mono">{identifierOf(resource)}</small>
      </>
    ),
  },
  { title: 'Reading', cell: (resource) => <Reading resource={resource} /> },
];

export default function GeneratedPage(): ReactElement {
  const { id = '' } = useParams<{ id?: string }>();
  const [, navigate] = useLocation();
  const { client, session } = useServer();
  const [isDiscarding, setDiscarding] = useState(false);
  const arn = arnOf('generatedTemplate', id, client.place);
  const loaded = useQuery(
    arn,
    () => readGenerated(client, arn),
    (changes) => !isDiscarding && concernsTemplates(changes),
  );
  if (!loaded.data) {
    return (
      <div className="page">
        {loaded.error !== undefined && (
          <Heading title="This template cannot be shown" trail={[ADOPT_CRUMB]} />
        )}
        <Awaiting loaded={loaded} />
      </div>
    );
  }
  const {
    GeneratedTemplateName: name = '',
    Status = '',
    StatusReason,
    Resources = [],
    StackId,
    text,
  } = loaded.data;
  const isWritten = Status === 'COMPLETE' || Status === 'FAILED';
  const toImport = Resources.filter(({ ResourceStatus }) => ResourceStatus === 'COMPLETE').map(
    ({ ResourceType, LogicalResourceId, ResourceIdentifier }) => ({
      ResourceType,
      LogicalResourceId,
      ResourceIdentifier,
    }),
  );
  const discard = async (): Promise<void> => {
    await client.cloudFormation('DeleteGeneratedTemplate', { GeneratedTemplateName: arn });
    navigate(ADOPT_CRUMB.address, { replace: true });
  };
  return (
    <div className="page">
      <Heading
        title={name}
        trail={[ADOPT_CRUMB]}
        badges={<StatusBadge status={Status} />}
        summary={StatusReason}
      >
        {session.canWrite && (
          <button className="button" onClick={() => setDiscarding(true)}>
            Discard
          </button>
        )}
        {session.canWrite && isWritten && toImport.length > 0 && (
          <button
            className="button primary"
            onClick={() => navigate(...handOver({ template: text, stackName: name, toImport }, StackId))}
          >
            Import…
          </button>
        )}
      </Heading>
      <ErrorNotice error={loaded.error} />
      {Resources.length > 0 && (
        <Table
          label="Resources"
          columns={COLUMNS}
          rows={Resources}
          keyOf={(resource) => `${resource.ResourceType} ${identifierOf(resource)}`}
        />
      )}
      {isWritten && <Code label="Template" text={text} isNumbered />}
      {isDiscarding && (
        <Confirm title={`Discard ${name}?`} verb="Discard" act={discard} onClose={() => setDiscarding(false)}>
          <p>Only the template goes. Its resources, and any stack that was made from it, stay as they are.</p>
        </Confirm>
      )}
    </div>
  );
}
