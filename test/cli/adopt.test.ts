import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';
import { getAtt, parameter, queue, ref, template } from '../support/templates.ts';
import { shell } from './shell.ts';

vi.setConfig({ testTimeout: 60_000 });

const SHOP = {
  Network: {
    Type: 'AWS::EC2::VPC',
    Properties: { CidrBlock: '10.0.0.0/16', Tags: [{ Key: 'app', Value: 'shop' }] },
  },
  Subnet: { Type: 'AWS::EC2::Subnet', Properties: { VpcId: ref('Network'), CidrBlock: '10.0.1.0/24' } },
  Pointer: parameter(ref('Subnet'), '/subnet'),
  Orders: queue({ QueueName: 'orders' }),
  Address: parameter(getAtt('Orders.Arn'), '/orders'),
};

/** A cloud with resources that belong to no stack. */
async function estate(resources) {
  const world = await shell();
  const retained = Object.entries(resources).map(([name, each]) => [
    name,
    { ...each, DeletionPolicy: 'Retain' },
  ]);
  expect(await world.deploy(template(Object.fromEntries(retained)))).toMatchObject({ status: 0 });
  await world.formwork('destroy', 'app', '--yes');
  const output = join(temporaryFolder(), 'shop.yaml');
  const cfn = world.client.cloudFormation;
  return {
    ...world,
    cfn,
    output,
    adopt: (...args) => world.formwork('adopt', '--stack', 'shop', '--output', output, ...args),
    held: async () =>
      (await cfn.describeStackResources({ StackName: 'shop' })).StackResources.map(
        (each) => each.LogicalResourceId,
      ),
  };
}

test('adopts by tag with what is related, and later adds to the same stack', async () => {
  const { adopt, held, output, formwork, cfn } = await estate(SHOP);

  expect(await adopt('--tag', 'app=shop', '--related')).toMatchObject({
    status: 0,
    err: '',
    out: expect.stringContaining('IN SYNC'),
  });
  expect(await held()).toEqual(['Network', 'Pointer', 'Subnet']);
  expect(await adopt('--type', 'AWS::SQS::*')).toMatchObject({
    status: 1,
    err: expect.stringContaining('--overwrite'),
  });
  expect(await adopt('--type', 'AWS::SQS::*', '--overwrite')).toMatchObject({ status: 0 });
  expect(await adopt('--id', '/orders', '--overwrite')).toMatchObject({ status: 0 });

  expect(await held()).toEqual(['Address', 'Network', 'OrdersQueue', 'Pointer', 'Subnet']);
  expect(readFileSync(output, 'utf8')).toMatch(/VpcId: !Ref Network[^]*Value: !GetAtt OrdersQueue.Arn/);
  expect(await formwork('deploy', output, '--stack', 'shop')).toMatchObject({
    out: expect.stringContaining('is up to date'),
  });
  expect(await adopt('--overwrite')).toMatchObject({
    status: 1,
    err: expect.stringContaining('nothing to adopt'),
  });
  expect(await adopt('--id', '/orders', '--overwrite')).toMatchObject({
    status: 1,
    err: expect.stringContaining('already belongs'),
  });
  expect((await cfn.listGeneratedTemplates({})).Summaries).toEqual([]);
});

test('stops after writing, and goes on with the edited file, whose drift it shows', async () => {
  const { adopt, output, cfn } = await estate({ Word: parameter('live', '/word') });

  expect(await adopt('--id', '/other')).toMatchObject({
    status: 1,
    err: expect.stringContaining('found nothing'),
  });
  expect(existsSync(output)).toBe(false);
  expect(await adopt('--no-import')).toMatchObject({ status: 0, out: expect.stringContaining('--resume') });
  expect((await cfn.describeStacks({})).Stacks).toEqual([]);
  writeFileSync(output, readFileSync(output, 'utf8').replace('live', 'edited'));

  expect(await adopt('--resume')).toMatchObject({
    status: 2,
    out: expect.stringContaining('it should be edited'),
  });
});

test('a resource that was renamed in the template alone is not passed by in silence', async () => {
  const { adopt, output, held } = await estate({
    Word: parameter('a', '/word'),
    Other: parameter('b', '/other'),
  });
  await adopt('--id', '/word');
  await adopt('--id', '/other', '--overwrite', '--no-import');
  writeFileSync(output, readFileSync(output, 'utf8').replace('Other:', 'Renamed:'));

  expect(await adopt('--resume')).toMatchObject({
    status: 1,
    err: expect.stringMatching(/Renamed is in the template, but not in .*shop.import.json/),
  });
  expect(await held()).toEqual(['Word']);
});

test('asks for what cannot be read before it imports anything', async () => {
  const { adopt, held } = await estate({
    Mailer: {
      Type: 'AWS::Lambda::Function',
      Properties: {
        Role: 'arn:aws:iam::123456789012:role/mailer',
        Runtime: 'python3.12',
        Handler: 'index.handler',
        Code: { ZipFile: 'pass' },
      },
    },
  });

  const stopped = await adopt('--format', 'json');
  const { missingParameters } = JSON.parse(stopped.out);

  expect([stopped.status, missingParameters]).toEqual([
    2,
    ['MailerCodeS3BucketOneOf', 'MailerCodeS3KeyOneOf'],
  ]);
  expect(
    await adopt('--resume', '--parameters', ...missingParameters.map((name) => `${name}=code`)),
  ).toMatchObject({ status: 0 });
  expect(await held()).toEqual(['Mailer']);
});

test('imports more resources than one change set takes', async () => {
  const chain = Array.from({ length: 105 }, (_, at) => [
    [`Queue${at}`, queue()],
    [`Address${at}`, parameter(getAtt(`Queue${at}.Arn`))],
  ]);
  const { adopt } = await estate(Object.fromEntries(chain.flat()));

  expect(await adopt()).toMatchObject({
    status: 0,
    out: expect.stringContaining('0 of 210 resources changed'),
  });
});
