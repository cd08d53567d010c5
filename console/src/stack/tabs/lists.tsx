import type { ReactElement } from 'react';
import { Link } from 'wouter';
import type { ParameterRow, ResourceRow, StackView } from '../../../../src/features/console/stack-view.ts';
import { stackAddress } from '../../shell/addresses.ts';
import { DriftMark } from '../../stacks/Marks.tsx';
import { StatusBadge } from '../../ui/Badge.tsx';
import { CopyButton } from '../../ui/Code.tsx';
import { matches, SearchBox, useSetting } from '../../ui/Filter.tsx';
import { Empty } from '../../ui/Notice.tsx';
import { Table, type Column } from '../../ui/Table.tsx';
import { addressOf, type StackProps } from '../use-stack.ts';

function Named({ name, note }: { readonly name: string; readonly note?: string }): ReactElement {
  return (
    <>
      <span className="name">{name}</span>
      <small>{note}</small>
    </>
  );
}

export function ResourcesTab({ stack }: StackProps): ReactElement {
  const [search] = useSetting('q');
  const rows = stack.resources
    .filter(({ logicalId, type, physicalId, status }) => matches(search, logicalId, type, physicalId, status))
    .sort((left, right) => left.logicalId.localeCompare(right.logicalId, 'en', { numeric: true }));
  const columns: Column<ResourceRow>[] = [
    {
      title: 'Resource',
      width: '26%',
      cell: ({ logicalId, type, childId }) => (
        <>
          <Link
            className="name"
            href={childId ? stackAddress(childId) : `${addressOf(stack)}?resource=${logicalId}`}
          >
            {logicalId}
          </Link>
          <small>{type}</small>
        </>
      ),
    },
    { title: 'Physical ID', cell: ({ physicalId }) => physicalId && <code>{physicalId}</code> },
    {
      title: 'Status',
      width: '22%',
      cell: ({ status = 'NOT_CREATED', reason }) => (
        <>
          <StatusBadge status={status} />
          <small>{reason}</small>
        </>
      ),
    },
    { title: 'Drift', width: '124px', cell: ({ drift }) => <DriftMark status={drift} /> },
  ];
  return (
    <>
      <div className="row">
        <SearchBox label="Search resources" />
      </div>
      {rows.length === 0 ? (
        <Empty title="No resource to show" />
      ) : (
        <Table label="Resources" columns={columns} rows={rows} keyOf={({ logicalId }) => logicalId} />
      )}
    </>
  );
}

const OUTPUT_COLUMNS: Column<StackView['outputs'][number]>[] = [
  { title: 'Output', width: '26%', cell: ({ key, description }) => <Named name={key} note={description} /> },
  {
    title: 'Value',
    cell: ({ key, value }) => (
      <span className="copyable">
        <code>{value}</code>
        <CopyButton text={value} what={key} />
      </span>
    ),
  },
  {
    title: 'Export',
    width: '24%',
    cell: ({ exportName, importers }) =>
      exportName && (
        <>
          <code>{exportName}</code>
          {importers.length > 0 && <small>Imported by {importers.join(', ')}</small>}
        </>
      ),
  },
];

export function OutputsTab({ stack: { outputs } }: StackProps): ReactElement {
  if (outputs.length === 0) return <Empty title="This stack has no outputs" />;
  const hasExports = outputs.some(({ exportName }) => exportName !== undefined);
  const columns = OUTPUT_COLUMNS.filter(({ title }) => hasExports || title !== 'Export');
  return <Table label="Outputs" columns={columns} rows={outputs} keyOf={({ key }) => key} />;
}

function valueColumns(title: string): Column<ParameterRow>[] {
  return [
    { title, width: '40%', cell: ({ key, description }) => <Named name={key} note={description} /> },
    {
      title: 'Value',
      cell: ({ value, resolvedValue }) => (
        <>
          <code>{value}</code>
          {resolvedValue !== undefined && <small>held {resolvedValue}</small>}
        </>
      ),
    },
  ];
}

export function ParametersTab({ stack: { parameters, tags, id, roleArn } }: StackProps): ReactElement {
  const keyOf = ({ key }: ParameterRow): string => key;
  const settings = [
    { key: 'Stack ID', value: id },
    ...(roleArn ? [{ key: 'Service role', value: roleArn }] : []),
  ];
  return (
    <>
      {parameters.length === 0 ? (
        <Empty title="This stack has no parameters" />
      ) : (
        <Table label="Parameters" columns={valueColumns('Parameter')} rows={parameters} keyOf={keyOf} />
      )}
      {tags.length > 0 && <Table label="Tags" columns={valueColumns('Tag')} rows={tags} keyOf={keyOf} />}
      <Table label="The stack" columns={valueColumns('The stack')} rows={settings} keyOf={keyOf} />
    </>
  );
}
