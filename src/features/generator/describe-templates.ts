import type {
  DescribeGeneratedTemplateInput,
  DescribeGeneratedTemplateOutput,
  GetGeneratedTemplateInput,
  GetGeneratedTemplateOutput,
  ListGeneratedTemplatesInput,
  ListGeneratedTemplatesOutput,
  ResourceDetail,
  TemplateSummary,
} from '@aws-sdk/client-cloudformation';
import type { GeneratedResource, GeneratedTemplate } from '../../model/generated-template.ts';
import type { Caller } from '../../model/service.ts';
import { placeKey } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { pageOfKept } from '../requests/sized-pages.ts';
import { partsOf } from './identifiers.ts';
import { isPending, requireGenerated } from './template-records.ts';
import { asYaml } from './yaml.ts';

const TEMPLATES_IN_A_PAGE = 50;

function summaryOf({ id, name, status, reason, createdAt, updatedAt }: GeneratedTemplate): TemplateSummary {
  return {
    GeneratedTemplateId: id,
    GeneratedTemplateName: name,
    Status: status,
    StatusReason: reason,
    CreationTime: new Date(createdAt),
    LastUpdatedTime: new Date(updatedAt),
  };
}

function detailOf({ catalog }: Backend, resource: GeneratedResource): ResourceDetail {
  const { type, identifier, logicalId, reading, failure } = resource;
  const ending = reading ? 'COMPLETE' : 'FAILED';
  return {
    ResourceType: type,
    LogicalResourceId: logicalId,
    ResourceIdentifier: partsOf(catalog, type, identifier),
    ResourceStatus: isPending(resource) ? 'PENDING' : ending,
    ResourceStatusReason: failure,
    Warnings: [...(reading?.warnings ?? [])],
  };
}

export async function describeGeneratedTemplate(
  backend: Backend,
  input: DescribeGeneratedTemplateInput,
  caller: Caller,
): Promise<DescribeGeneratedTemplateOutput> {
  const generated = await requireGenerated(backend, caller, input.GeneratedTemplateName);
  const Resources = generated.resources.map((resource) => detailOf(backend, resource));
  const countOf = (status: ResourceDetail['ResourceStatus']): number =>
    Resources.filter((each) => each.ResourceStatus === status).length;
  return {
    ...summaryOf(generated),
    Resources,
    Progress: {
      ResourcesSucceeded: countOf('COMPLETE'),
      ResourcesFailed: countOf('FAILED'),
      ResourcesProcessing: 0,
      ResourcesPending: countOf('PENDING'),
    },
    StackId: generated.stackId,
    TemplateConfiguration: generated.configuration,
    TotalWarnings: Resources.flatMap(({ Warnings = [] }) => Warnings).length,
  };
}

export async function getGeneratedTemplate(
  backend: Backend,
  input: GetGeneratedTemplateInput,
  caller: Caller,
): Promise<GetGeneratedTemplateOutput> {
  const { status, document = { Resources: {} } } = await requireGenerated(
    backend,
    caller,
    input.GeneratedTemplateName,
  );
  return {
    Status: status,
    TemplateBody: input.Format === 'YAML' ? asYaml(document) : `${JSON.stringify(document, undefined, 2)}\n`,
  };
}

export async function listGeneratedTemplates(
  backend: Backend,
  { MaxResults = TEMPLATES_IN_A_PAGE, NextToken }: ListGeneratedTemplatesInput,
  caller: Caller,
): Promise<ListGeneratedTemplatesOutput> {
  const query = {
    table: 'generatedTemplates',
    filter: { place: placeKey(caller) },
    newestFirst: true,
  } as const;
  const page = await pageOfKept(backend.store, query, { MaxResults, NextToken }, (generated) => ({
    ...summaryOf(generated),
    NumberOfResources: generated.resources.length,
  }));
  return { Summaries: page.items, NextToken: page.NextToken };
}
