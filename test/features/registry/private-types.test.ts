import { describe, expect, test } from 'vitest';
import { knowingPrivateTypes } from '../../../src/cli/server/private-cloud-control.ts';
import { CALLER } from '../../support/simulate.ts';
import { getAtt, nestedStack, parameter, queue, template } from '../../support/templates.ts';
import { registry, resourcePackage, WIDGET, widget, widgetSchema } from './support.ts';

const KEY = { Type: 'RESOURCE', TypeName: WIDGET };
const stackOf = (properties, attributes) =>
  template({ Thing: widget(properties, attributes), Note: parameter(getAtt('Thing.Arn'), '/thing') });
const changeTo = (changeSet, id) =>
  changeSet.Changes.find((change) => change.ResourceChange.LogicalResourceId === id).ResourceChange;

async function withWidget(schema, options) {
  const world = registry(options);
  await world.release(WIDGET, resourcePackage(schema));
  world.control = async (operation, input) =>
    (await knowingPrivateTypes(world.cloud, world.backend).service('cloudcontrol'))[operation](
      { TypeName: WIDGET, ...input },
      CALLER,
    );
  return world;
}

describe('a private type that is served from its schema', () => {
  test('is created, updated, replaced and deleted, and its event says that it is simulated', async () => {
    const world = await withWidget();
    await world.deploy(stackOf({ Colour: 'red', Size: 1 }));
    const { Thing: first } = await world.physicalIds();
    expect(await world.reasons()).toContain('Simulated from the schema of Acme::Shop::Widget');
    expect((await world.inventory())['/thing'].Value).toMatch(
      /^arn:aws:shop:us-east-1:123456789012:widget\//,
    );

    await world.deploy(stackOf({ Colour: 'red', Size: 2 }));
    expect((await world.inventory())[first]).toEqual({ Colour: 'red', Size: 2 });
    const changeSet = await world.changeSet(stackOf({ Colour: 'blue', Size: 2 }));
    expect(changeTo(changeSet, 'Thing').Replacement).toBe('True');
    await world.execute(changeSet);
    expect(await world.inventory()).not.toHaveProperty([first]);

    await world.destroy();
    expect(await world.inventory()).toEqual({});
  });

  test('is validated before anything is made', async () => {
    const world = await withWidget();
    await world.deploy(stackOf({ Colour: 'red', Weight: 1 }));
    expect(JSON.stringify(await world.api.DescribeEvents({ StackName: 'app' }))).toContain(
      'extraneous key [Weight]',
    );
    expect(await world.inventory()).toEqual({});
  });

  test.each([
    [{ Size: '10' }, '#/Size: must be <= 9'],
    [{ Token: 'hush-hush' }, '#/Token: must NOT have more than 4 characters'],
    [{ Token: 'Hush' }, '#/Token: must match pattern'],
  ])("is held to its schema's constraints: %j", async (edit, reason) => {
    const properties = {
      ...widgetSchema().properties,
      Size: { type: 'integer', maximum: 9 },
      Token: { type: 'string', maxLength: 4, pattern: '^[a-z-]+$' },
      Label: { type: 'string', pattern: '^(?i)[A-Z]+$' },
    };
    const world = await withWidget(widgetSchema({ properties }));
    const fitting = { Colour: 'red', Size: '9', Token: 'hush', Label: 'x' };
    expect((await world.deploy(stackOf(fitting))).StackStatus).toBe('CREATE_COMPLETE');
    const before = await world.inventory();

    const { StackStatus } = await world.deploy(stackOf({ ...fitting, ...edit }));

    expect(StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
    expect(await world.reasons()).toContain(reason);
    expect(await world.inventory()).toEqual(before);
  });

  test('is replaced by any edit if it has no update handler, and is refused if it has no handlers', async () => {
    const { update: _, ...handlers } = widgetSchema().handlers;
    const world = await withWidget(widgetSchema({ handlers }));
    await world.deploy(stackOf({ Colour: 'red', Size: 1 }));
    expect(changeTo(await world.changeSet(stackOf({ Colour: 'red', Size: 2 })), 'Thing').Replacement).toBe(
      'True',
    );

    await world.release(WIDGET, resourcePackage(widgetSchema({ handlers: undefined })));
    await world.deploy(template({ Thing: widget({ Colour: 'red' }) }), { StackName: 'other' });
    expect(await world.reasons('other')).toContain('NON_PROVISIONABLE');
  });

  test('can be made through Cloud Control, imported, and found to have drifted', async () => {
    const world = await withWidget();
    const { Identifier } = (
      await world.control('CreateResource', { DesiredState: '{"Colour":"red","Size":1,"Token":"t"}' })
    ).ProgressEvent;
    const { ResourceDescriptions } = await world.control('ListResources');
    expect(
      ResourceDescriptions.map(({ Properties }) => Object.keys(JSON.parse(Properties)).toSorted()),
    ).toEqual([['Arn', 'Colour', 'Id', 'Size']]);

    const imported = template({
      Thing: widget({ Colour: 'red', Size: 1, Token: 't' }, { DeletionPolicy: 'Retain' }),
    });
    const ResourcesToImport = [
      { ResourceType: WIDGET, LogicalResourceId: 'Thing', ResourceIdentifier: { Id: Identifier } },
    ];
    expect(
      (await world.execute(await world.changeSet(imported, { ChangeSetType: 'IMPORT', ResourcesToImport })))
        .StackStatus,
    ).toBe('IMPORT_COMPLETE');

    await world.control('UpdateResource', {
      Identifier,
      PatchDocument: '[{"op":"replace","path":"/Size","value":5}]',
    });
    const { StackResourceDrift } = await world.api.DetectStackResourceDrift({
      StackName: 'app',
      LogicalResourceId: 'Thing',
    });
    expect(StackResourceDrift.PropertyDifferences).toMatchObject([
      { PropertyPath: '/Size', ActualValue: '5' },
    ]);
  });

  test('works in a nested stack, and is rolled back with it', async () => {
    const world = await withWidget();
    const parent = async (Colour, others) =>
      template({ Child: nestedStack(await world.upload(`${Colour}.json`, stackOf({ Colour }))), ...others });
    await world.deploy(await parent('red'));
    const before = await world.inventory();
    world.failNext('create', 'Last');
    const stack = await world.deploy(await parent('blue', { Last: queue({}, { DependsOn: 'Child' }) }));
    expect(stack.StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
    expect(await world.inventory()).toEqual(before);
  });
});

describe('versions', () => {
  const sizeReplaces = () => resourcePackage(widgetSchema({ createOnlyProperties: ['/properties/Size'] }));

  test('a change set keeps to the version that it was reviewed with, through a restart', async () => {
    const world = await withWidget(undefined, { pace: 100 });
    await world.deploy(stackOf({ Colour: 'red', Size: 1 }));
    const before = await world.physicalIds();
    const { ChangeSetId } = await world.changeSet(stackOf({ Colour: 'red', Size: 2 }));
    await world.release(WIDGET, sizeReplaces());
    await world.api.ExecuteChangeSet({ ChangeSetName: ChangeSetId });
    await world.restart();
    await world.settle();
    expect([(await world.describe()).StackStatus, await world.physicalIds()]).toEqual([
      'UPDATE_COMPLETE',
      before,
    ]);

    await world.deploy(stackOf({ Colour: 'red', Size: 3 }));
    expect((await world.physicalIds()).Thing).not.toBe(before.Thing);
  });

  test('a stack that outlives its type can be inspected, and can let go of the resource', async () => {
    const world = await withWidget();
    await world.deploy(stackOf({ Colour: 'red' }));
    await world.deploy(template({ Thing: widget({ Colour: 'red' }) }), { StackName: 'other' });
    await world.api.DeregisterType(KEY);
    await world.restart();

    await expect(world.deploy(stackOf({ Colour: 'blue' }))).rejects.toThrow(
      `Unrecognized resource types: [${WIDGET}]`,
    );
    await expect(world.control('ListResources')).rejects.toMatchObject({ code: 'TypeNotFoundException' });
    expect((await world.api.GetTemplateSummary({ StackName: 'app' })).ResourceTypes).toContain(WIDGET);
    expect(
      await world.api.DetectStackResourceDrift({ StackName: 'app', LogicalResourceId: 'Thing' }),
    ).toMatchObject({
      StackResourceDrift: { StackResourceDriftStatus: 'IN_SYNC' },
    });
    await world.deploy(template({ Note: parameter('none', '/thing') }));
    await world.destroy({ StackName: 'other' });
    expect(Object.keys(await world.inventory())).toEqual(['/thing']);
  });
});
