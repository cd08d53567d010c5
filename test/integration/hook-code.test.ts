import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { S3 } from '@aws-sdk/client-s3';
import { expect, test } from 'vitest';
import { shell } from '../cli/shell.ts';
import { lambda } from '../support/functions.ts';
import { enabling, ROLE } from '../support/hooks.ts';
import { nestedStack, parameter, template } from '../support/templates.ts';
import { zip } from '../support/zip.ts';

const JUDGE = `exports.handler = async ({ clientRequestToken, requestData }) => {
  const subject = requestData.payload ? await (await fetch(requestData.payload)).json() : requestData.targetModel;
  const isRude = JSON.stringify(subject.template ?? subject.resourceProperties).includes('howdy');
  const hookStatus = isRude ? 'FAILED' : 'SUCCESS';
  return { hookStatus, errorCode: 'NonCompliant', message: requestData.targetName + ' is too casual', clientRequestToken };
};`;

const greeting = (value) => template({ Greeting: parameter(value, '/greeting') });

async function server() {
  const tools = await shell({ runFunctions: true });
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  const settings = { endpoint: tools.url, region: 'us-east-1', credentials, forcePathStyle: true };
  const setUp = (resources) =>
    tools.formwork('deploy', tools.file('hook.json', template(resources)), '--stack', 'hook');
  return { ...tools, setUp, control: new CloudControl(settings), s3: new S3(settings) };
}

async function withLambdaHook(target) {
  const tools = await server();
  const Properties = {
    Alias: 'Team::Rules::Manners',
    ExecutionRole: ROLE,
    LambdaFunction: { Ref: 'Judge' },
    FailureMode: 'FAIL',
    HookStatus: 'ENABLED',
    TargetOperations: [target],
  };
  await tools.setUp({ Judge: lambda(JUDGE), Hook: { Type: 'AWS::CloudFormation::LambdaHook', Properties } });
  return tools;
}

test.each([
  ['RESOURCE', 'AWS::SSM::Parameter'],
  ['STACK', 'STACK'],
  ['CHANGE_SET', 'CHANGE_SET'],
])('deploy leads with the reason of a hook on %s', async (target, name) => {
  const { deploy } = await withLambdaHook(target);
  expect((await deploy(greeting('hello'))).status).toBe(0);

  const { status, out, err } = await deploy(greeting('howdy'));

  expect(status).not.toBe(0);
  expect(out + err).toMatch(
    new RegExp(`Root cause:.*\\s*Hook Team::Rules::Manners failed: ${name} is too casual`),
  );
  expect(out + err).not.toContain('Also failed');
});

test('events leads with the reason of a hook on a nested stack', async () => {
  const { deploy, file, formwork } = await withLambdaHook('STACK');
  await deploy(template({ Child: nestedStack(file('child.json', greeting('howdy'))) }));

  expect((await formwork('events', 'app')).out).toMatch(/Root cause: Child.*\n.*STACK is too casual/);
});

test('a hook stops a Cloud Control request, and says why', async () => {
  const { control, client } = await withLambdaHook('CLOUD_CONTROL');
  const TypeName = 'AWS::SSM::Parameter';
  await control.createResource({
    TypeName,
    DesiredState: JSON.stringify({ Name: '/a', Type: 'String', Value: 'hello' }),
  });

  const PatchDocument = JSON.stringify([{ op: 'replace', path: '/Value', value: 'howdy' }]);
  const { ProgressEvent } = await control.updateResource({ TypeName, Identifier: '/a', PatchDocument });

  expect(await control.getResourceRequestStatus({ RequestToken: ProgressEvent.RequestToken })).toMatchObject({
    ProgressEvent: { OperationStatus: 'FAILED' },
    HooksProgressEvent: [{ HookStatus: 'HOOK_COMPLETE_FAILED', InvocationPoint: 'UPDATE_PRE_PROVISION' }],
  });
  const search = { TargetType: 'CLOUD_CONTROL', TargetId: ProgressEvent.HooksRequestToken };
  expect((await client.cloudFormation.listHookResults(search)).HookResults).toHaveLength(1);
  expect(
    (await control.getResource({ TypeName, Identifier: '/a' })).ResourceDescription.Properties,
  ).toContain('hello');
});

test("a private hook's own handler judges the targets that its schema names, with its configuration", async () => {
  const { s3, setUp, deploy, client } = await server();
  const typeName = 'Team::Rules::Words';
  const schema = {
    typeName,
    description: 'Bans a word.',
    typeConfiguration: { properties: { Word: { type: 'string' } }, additionalProperties: false },
    handlers: { preUpdate: { targetNames: ['AWS::SSM::*'], permissions: [] } },
  };
  const code = `def handle(event, context):
    banned = event["hookModel"]["Word"] == event["requestData"]["targetModel"]["resourceProperties"]["Value"]
    return {"hookStatus": "FAILED" if banned else "SUCCESS", "message": "banned", "clientRequestToken": event["clientRequestToken"]}
`;
  const Body = zip({
    'schema.json': JSON.stringify(schema),
    '.rpdk-config': JSON.stringify({
      artifact_type: 'HOOK',
      runtime: 'python3.12',
      entrypoint: 'words.handle',
    }),
    'words.py': code,
  });
  await s3.createBucket({ Bucket: 'packages' });
  await s3.putObject({ Bucket: 'packages', Key: 'words.zip', Body });
  await setUp({
    Version: {
      Type: 'AWS::CloudFormation::HookVersion',
      Properties: { TypeName: typeName, SchemaHandlerPackage: 's3://packages/words.zip' },
    },
    Settings: {
      Type: 'AWS::CloudFormation::HookTypeConfig',
      Properties: {
        TypeArn: { 'Fn::GetAtt': 'Version.TypeArn' },
        Configuration: enabling({ Properties: { Word: 'howdy' } }),
      },
    },
  });

  expect((await deploy(greeting('howdy'))).status).toBe(0);
  expect((await deploy(greeting('hello'))).status).toBe(0);
  expect((await deploy(greeting('howdy'))).out).toContain(`Hook ${typeName} failed: banned`);
  expect((await client.cloudFormation.listHookResults({})).HookResults).toHaveLength(2);
});
