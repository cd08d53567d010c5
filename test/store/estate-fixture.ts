import {
  modulePackage,
  resourcePackage,
  store,
  STORE,
  storeFragment,
  widget,
  WIDGET,
} from '../features/registry/support.ts';
import { bodyOf } from '../support/simulate.ts';
import { parameter, queue, template } from '../support/templates.ts';

export const ACCOUNTS = ['111111111111', '222222222222'];
const HOOK = { Type: 'HOOK', TypeName: 'Formwork::Hooks::DestructiveUpdate' };

export const shop = (Name, Size) =>
  template({ Thing: widget({ Colour: 'red', Size }), Orders: store({ Name }) });

async function addExtensions(world) {
  const packages = { [WIDGET]: resourcePackage(), [STORE]: modulePackage(storeFragment()) };
  for (const [TypeName, archive] of Object.entries(packages)) {
    await world.upload('type.zip', archive, 'packages');
    await world.api.RegisterType({ TypeName, SchemaHandlerPackage: 's3://packages/type.zip' });
  }
  await world.api.ActivateType(HOOK);
  const HookConfiguration = { HookInvocationStatus: 'ENABLED', FailureMode: 'FAIL' };
  const Configuration = JSON.stringify({ CloudFormationConfiguration: { HookConfiguration } });
  await world.api.SetTypeConfiguration({ ...HOOK, Configuration });
  await world.deploy(shop('orders', 1), { StackName: 'shop' });
  await world.deploy(shop('orders', 2), { StackName: 'shop' });
}

async function addRefactor(world) {
  const named = (LogicalResourceId) => ({ StackName: 'renamed', LogicalResourceId });
  await world.deploy(template({ Old: queue({ QueueName: 'jobs' }) }), { StackName: 'renamed' });
  const TemplateBody = bodyOf(template({ New: queue({ QueueName: 'jobs' }) }));
  await world.api.CreateStackRefactor({
    StackDefinitions: [{ StackName: 'renamed', TemplateBody }],
    ResourceMappings: [{ Source: named('Old'), Destination: named('New') }],
  });
}

async function addGeneratedTemplate(world) {
  await world.call('ssm', 'PutParameter', { Name: '/by-hand', Type: 'String', Value: 'kept' });
  await world.api.StartResourceScan({});
  await world.settle();
  await world.api.CreateGeneratedTemplate({
    GeneratedTemplateName: 'found',
    Resources: [{ ResourceType: 'AWS::SSM::Parameter', ResourceIdentifier: { Name: '/by-hand' } }],
  });
  await world.settle();
}

/** It is left with one instance under way, and the other waiting. */
async function addStackSet(world) {
  const TemplateBody = bodyOf(template({ Setting: parameter('hello', '/setting') }));
  await world.api.CreateStackSet({ StackSetName: 'baseline', TemplateBody });
  await world.api.CreateStackInstances({
    StackSetName: 'baseline',
    Accounts: ACCOUNTS,
    Regions: ['us-east-1'],
  });
  await world.rest();
}

/** What format 2 added: the registry, hooks, refactors, the generator, stack sets and jobs. */
export async function addEstate(world) {
  for (const add of [addExtensions, addRefactor, addGeneratedTemplate, addStackSet]) await add(world);
}
