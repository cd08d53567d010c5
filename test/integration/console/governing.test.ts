import { expect, test } from 'vitest';
import { gate, queue, template } from '../../support/templates.ts';
import { inspect, openConsole } from './browser.ts';
import { button, confirm, link, openTab, showsStatus, stage } from './stage.ts';

const named = (QueueName) => template({ Orders: queue({ QueueName }) });

test("a hook's objection is shown on the change set, and as the root cause of an update", async () => {
  const { server, cfn, create, propose, update } = await stage();
  await create(named('old'));
  const TypeName = 'Formwork::Hooks::DestructiveUpdate';
  const { Arn } = await cfn.activateType({ Type: 'HOOK', PublisherId: 'formwork', TypeName });
  const HookConfiguration = {
    HookInvocationStatus: 'ENABLED',
    TargetOperations: ['STACK', 'CHANGE_SET'],
    FailureMode: 'FAIL',
  };
  await cfn.setTypeConfiguration({
    TypeArn: Arn,
    Configuration: JSON.stringify({ CloudFormationConfiguration: { HookConfiguration } }),
  });
  await propose(named('new'));
  const page = await openConsole(server, '/stacks/app/change-sets');

  await link(page, 'edit').click();
  const card = page.getByRole('article', { name: `Hook ${TypeName}` });
  await card.getByText('Blocked').waitFor();
  await page.getByText('It cannot be executed').waitFor();
  expect(await card.textContent()).toContain('its data is lost');
  expect(await page.getByRole('button', { name: 'Execute' }).count()).toBe(0);
  await inspect(page, 'review-hook');

  await link(page, 'app').click();
  await update(named('new'), 'UPDATE_ROLLBACK_COMPLETE');
  await page.getByRole('alert').getByText('The update is destructive').waitFor();
  await openTab(page, 'Hooks');
  await card.getByText('on the update of the stack').waitFor();
  await inspect(page, 'stack-hooks');
});

test("a stack set's rollout is watched and stopped, and leads to a stack in another account", async () => {
  const { server, cfn } = await stage();
  const page = await openConsole(server, '/stack-sets');
  const StackSetName = 'baseline';
  const TemplateBody = JSON.stringify(template({ Ready: gate() }));
  await cfn.createStackSet({ StackSetName, TemplateBody, Description: 'What every account has' });
  await cfn.createStackInstances({
    StackSetName,
    Accounts: ['111111111111', '222222222222'],
    Regions: ['eu-west-1'],
  });
  await link(page, 'baseline').waitFor();
  await inspect(page, 'stack-sets');
  await link(page, 'baseline').click();
  await link(page, '111111111111 · eu-west-1').waitFor();
  await inspect(page, 'stack-set');

  await link(page, 'Operations').click();
  await button(page, 'Stop').click();
  await confirm(page, 'Stop');
  await page.getByRole('status', { name: 'Operation status' }).getByText('Stopping').waitFor();
  await inspect(page, 'stack-set-operation');
  expect((await cfn.listStackSetOperations({ StackSetName })).Summaries[0].Status).toBe('STOPPING');

  await link(page, 'Template').click();
  await page.getByRole('region', { name: 'Template' }).getByText('WaitCondition').waitFor();
  await inspect(page, 'stack-set-template');

  await link(page, 'Instances').click();
  await link(page, '111111111111 · eu-west-1').click();
  await showsStatus(page, 'Create in progress');
});
