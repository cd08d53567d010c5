import { isDeepStrictEqual } from 'node:util';
import type { Stack } from '@aws-sdk/client-cloudformation';
import type { Definitions } from '../../../model/registry.ts';
import { STACK_TYPE } from '../../../model/stack.ts';
import type { PlanInputs, PrivateTypes, TemplateSource } from '../../../plan/offline/inputs.ts';
import { MASK } from '../../../template/evaluation.ts';
import type { JsonObject } from '../../../template/json.ts';
import type { Client } from '../../client/connect.ts';
import { callOwnRoute } from '../../client/own-routes.ts';
import { allPages, findStack, listImporters, listResources, requireStack } from '../../client/stacks.ts';

// The build bundles this file apart from the rest of `plan`, which reaches the SDK through it alone.
export { connect } from '../../client/connect.ts';

async function importersOf(client: Client, { Outputs = [] }: Stack): Promise<Map<string, string[]>> {
  const importers = new Map<string, string[]>();
  for (const { OutputKey = '', ExportName } of Outputs) {
    if (ExportName !== undefined) importers.set(OutputKey, await listImporters(client, ExportName));
  }
  return importers;
}

async function readExports({ cloudFormation }: Client): Promise<Map<string, string>> {
  const exports = await allPages(
    (NextToken) => cloudFormation.listExports({ NextToken }),
    (page) => page.Exports,
  );
  return new Map(exports.map(({ Name = '', Value = '' }) => [Name, Value]));
}

/** A stack as it is deployed: its template after any transforms, and what the server knows of it. */
async function deployedSource(client: Client, stack: Stack): Promise<TemplateSource> {
  const { StackId: stackId = '', StackName: stackName = '', Parameters = [] } = stack;
  const [{ TemplateBody = '' }, { StackPolicyBody }, resources, importers] = await Promise.all([
    client.cloudFormation.getTemplate({ StackName: stackId, TemplateStage: 'Processed' }),
    client.cloudFormation.getStackPolicy({ StackName: stackId }),
    listResources(client, stackId),
    importersOf(client, stack),
  ]);
  const parameters = new Map<string, string>();
  const resolved = new Map<string, string>();
  for (const { ParameterKey = '', ParameterValue = '', ResolvedValue } of Parameters) {
    if (ParameterValue === MASK) continue;
    parameters.set(ParameterKey, ParameterValue);
    if (ResolvedValue !== undefined && ResolvedValue !== MASK) resolved.set(ParameterKey, ResolvedValue);
  }
  const physicalIds = new Map<string, string>();
  const children = new Map<string, string>();
  for (const { LogicalResourceId = '', PhysicalResourceId, ResourceType } of resources) {
    if (!PhysicalResourceId) continue;
    physicalIds.set(LogicalResourceId, PhysicalResourceId);
    if (ResourceType === STACK_TYPE) children.set(LogicalResourceId, PhysicalResourceId);
  }
  return {
    name: `stack ${stackName}`,
    text: TemplateBody,
    async original() {
      const template = await client.cloudFormation.getTemplate({
        StackName: stackId,
        TemplateStage: 'Original',
      });
      return template.TemplateBody ?? TemplateBody;
    },
    deployed: {
      stackName,
      stackId,
      status: stack.StackStatus ?? '',
      parameters,
      resolved,
      physicalIds,
      policy: StackPolicyBody,
      importers,
    },
    async child({ logicalId }) {
      const childId = children.get(logicalId);
      const child = childId === undefined ? undefined : await findStack(client, childId);
      return child && deployedSource(client, child);
    },
    snippet: async () => undefined,
  };
}

/** Undefined where it cannot be read, which the plan then shows as a value that may have changed. */
async function storedParameter(
  { target, cloudFormation }: Client,
  Name: string,
): Promise<string | undefined> {
  const { SSMClient, GetParameterCommand } = await import('@aws-sdk/client-ssm');
  const { region, credentials, requestHandler, useFipsEndpoint, useDualstackEndpoint } =
    cloudFormation.config;
  const ssm = new SSMClient({
    region,
    credentials,
    requestHandler,
    useFipsEndpoint,
    useDualstackEndpoint,
    endpoint: target.kind === 'server' ? target.endpoint : undefined,
    ignoreConfiguredEndpointUrls: true,
    // The mode `auto`, which a config file may set, asks the instance metadata service.
    defaultsMode: 'standard',
  });
  try {
    return (await ssm.send(new GetParameterCommand({ Name }))).Parameter?.Value;
  } catch {
    return undefined;
  }
}

function byName({ modules, schemas }: Definitions): Map<string, JsonObject> {
  const named = schemas.map((schema): [string, JsonObject] => [schema.typeName as string, schema]);
  return new Map([...Object.entries(modules), ...named]);
}

function differingBetween(registry: Definitions, folder: Definitions): string[] {
  const registered = byName(registry);
  return [...byName(folder)]
    .filter(([name, body]) => registered.has(name) && !isDeepStrictEqual(body, registered.get(name)))
    .map(([name]) => name);
}

/** A Formwork server's private types, with the local ones over them. Where they cannot be read, the plan says what it lacks. */
export async function readRegistry(client: Client, local?: PrivateTypes): Promise<PrivateTypes | undefined> {
  const { modules = {}, schemas = [] } = await callOwnRoute<Partial<Definitions>>(client, 'types', {}).catch(
    (): Partial<Definitions> => ({}),
  );
  if (Object.keys(modules).length + schemas.length === 0) return local;
  const { privateTypesOf } = await import('../../../plan/offline/private-types.ts');
  if (!local) return privateTypesOf({ modules, schemas });
  const localModules = Object.fromEntries(local.modules);
  const types = privateTypesOf({
    modules: { ...modules, ...localModules },
    schemas: [...local.schemas, ...schemas],
  });
  const names = differingBetween({ modules, schemas }, { modules: localModules, schemas: local.schemas });
  if (names.length === 0) return types;
  const registered = privateTypesOf({
    modules: { ...localModules, ...modules },
    schemas: [...schemas, ...local.schemas],
  });
  return { ...types, overridden: { names, registered } };
}

/** All that a server can tell a plan. With `mayBeNew`, a stack that does not exist leaves `before` out. */
export async function readDeployed(
  client: Client,
  stackName: string,
  mayBeNew: boolean,
): Promise<Omit<PlanInputs, 'after'>> {
  const stack = await (mayBeNew ? findStack : requireStack)(client, stackName);
  const common = {
    region: client.target.region,
    exports: await readExports(client),
    storedParameter: (name: string) => storedParameter(client, name),
  };
  if (!stack || stack.StackStatus === 'REVIEW_IN_PROGRESS') return { ...common, stackName };
  const source = await deployedSource(client, stack);
  return {
    ...common,
    before: { source, parameters: source.deployed?.parameters ?? new Map() },
    stackPolicy: source.deployed?.policy,
    stackName: stack.StackName,
    account: stack.StackId?.split(':')[4],
  };
}
