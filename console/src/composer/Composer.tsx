import type { ReactElement } from 'react';
import { Link, useParams } from 'wouter';
import type { Client } from '../api/client.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { Awaiting } from '../ui/Notice.tsx';
import { useTitle } from '../ui/title.ts';
import { idIn } from '../shell/addresses.ts';
import './composer.css';
import { draftKey } from './drafts.ts';
import { fileOf } from './files.ts';
import { Workspace, type Origin } from './Workspace.tsx';

const NEW_TEMPLATE: Origin = {
  file: fileOf("AWSTemplateFormatVersion: '2010-09-09'\n\nResources:\n"),
  parameters: new Map(),
};

async function readOrigin(client: Client, nameOrId: string): Promise<Origin> {
  const [{ Stacks: [stack] = [] }, { TemplateBody: text }] = await Promise.all([
    client.cloudFormation('DescribeStacks', { StackName: nameOrId }),
    client.cloudFormation('GetTemplate', { StackName: nameOrId, TemplateStage: 'Original' }),
  ]);
  const values = (stack?.Parameters ?? []).map(
    ({ ParameterKey = '', ParameterValue = '' }) => [ParameterKey, ParameterValue] as const,
  );
  return {
    stack: { name: stack?.StackName ?? nameOrId, id: stack?.StackId ?? nameOrId },
    file: text ? fileOf(text) : NEW_TEMPLATE.file,
    parameters: new Map(values),
  };
}

export default function Composer(): ReactElement {
  const { place } = useServer().client;
  const { stack: segment } = useParams<{ stack?: string }>();
  const loaded = useQuery(
    `origin ${segment}`,
    async (client) =>
      segment === undefined ? NEW_TEMPLATE : readOrigin(client, idIn(segment, 'stack', place)),
    ({ stackIds }, { stack }) => stack !== undefined && stackIds.includes(stack.id),
  );
  const origin = loaded.data;
  useTitle(origin?.stack ? `${origin.stack.name} · Composer` : 'Composer');
  if (!origin) {
    return (
      <div className="page">
        <h1>Composer</h1>
        <Awaiting loaded={loaded} />
        {loaded.error !== undefined && <Link href="/composer">Compose a new template</Link>}
      </div>
    );
  }
  const key = draftKey(place, origin.stack?.name);
  return <Workspace key={key} draftKey={key} origin={origin} />;
}
