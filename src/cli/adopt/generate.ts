import { randomUUID } from 'node:crypto';
import type { ResourceDetail, ScannedResource, TemplateFormat } from '@aws-sdk/client-cloudformation';
import type { Client } from '../client/connect.ts';
import { pause } from '../daily/progress.ts';

const MOST_RESOURCES = 500;

export interface Generated {
  readonly text: string;
  readonly written: readonly ResourceDetail[];
  readonly leftOut: readonly ResourceDetail[];
}

/** Has the server write the template, and leaves no generated template behind there. */
export async function generate(
  client: Client,
  resources: readonly ScannedResource[],
  { StackName, Format }: { StackName?: string; Format: TemplateFormat },
): Promise<Generated> {
  if (resources.length > MOST_RESOURCES) {
    throw new Error(
      `${resources.length} resources match, and a stack holds at most ${MOST_RESOURCES}. Choose fewer with --type, --id or --tag.`,
    );
  }
  const { cloudFormation } = client;
  const named = { GeneratedTemplateName: `formwork-${randomUUID()}` };
  await cloudFormation.createGeneratedTemplate({
    ...named,
    StackName,
    Resources: resources.map(({ ResourceType, ResourceIdentifier }) => ({
      ResourceType,
      ResourceIdentifier,
    })),
    TemplateConfiguration: { DeletionPolicy: 'RETAIN', UpdateReplacePolicy: 'RETAIN' },
  });
  try {
    let state = await cloudFormation.describeGeneratedTemplate(named);
    while (state.Status !== 'COMPLETE' && state.Status !== 'FAILED') {
      await pause(client);
      state = await cloudFormation.describeGeneratedTemplate(named);
    }
    const { TemplateBody: text = '' } = await cloudFormation.getGeneratedTemplate({ ...named, Format });
    const { Resources: details = [] } = state;
    const written = details.filter(({ ResourceStatus }) => ResourceStatus === 'COMPLETE');
    return { text, written, leftOut: details.filter((each) => !written.includes(each)) };
  } finally {
    await cloudFormation.deleteGeneratedTemplate(named);
  }
}
