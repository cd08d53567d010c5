import { expect, test } from 'vitest';
import { withSecureReferences } from '../../src/providers/secure-references/provider.ts';
import { CALLER, simulate } from '../support/simulate.ts';
import { database, getAtt, parameter, queue, template } from '../support/templates.ts';

const PASSWORD = '{{resolve:secretsmanager:login:SecretString:password}}';
const SECURE_STRING = '{{resolve:ssm-secure:/master}}';

async function withSecrets(options?) {
  const simulation = simulate(options);
  const { call, events } = simulation;
  await call('secretsmanager', 'CreateSecret', { Name: 'login', SecretString: '{"password":"hush-first"}' });
  await call('ssm', 'PutParameter', { Name: '/master', Type: 'SecureString', Value: 'hush-master' });
  return {
    ...simulation,
    forget: () =>
      call('secretsmanager', 'DeleteSecret', { SecretId: 'login', ForceDeleteWithoutRecovery: true }),
    failure: async () =>
      (await events()).find(({ ResourceStatus }) => ResourceStatus.endsWith('FAILED')).ResourceStatusReason,
  };
}

const securedDatabase = () =>
  database({ ManageMasterUserPassword: undefined, MasterUserPassword: SECURE_STRING });

test.each([0, 100])('no row, event or change set ever holds a secure value, at pace %i', async (pace) => {
  const { deploy, destroy, changeSet, store, cloud, physicalIds, inventory, failure } = await withSecrets({
    pace,
  });
  const written = [];
  const commit = store.commit;
  store.commit = (writes) => {
    written.push(JSON.stringify(writes));
    return commit(writes);
  };
  const resources = { Copy: parameter(`pw=${PASSWORD}`, '/copy'), Db: securedDatabase() };

  await deploy(template(resources));
  const address = { place: CALLER, type: 'AWS::RDS::DBInstance', identifier: (await physicalIds()).Db };
  expect((await cloud.storedProperties(address)).MasterUserPassword).toBe('hush-master');
  // The service quotes the value that it refuses.
  const refused = {
    Type: 'AWS::SSM::Parameter',
    Properties: { Type: PASSWORD, Value: 'x' },
    DependsOn: 'Copy',
  };
  const failing = template({ ...resources, Copy: parameter(PASSWORD, '/copy'), Refused: refused });
  const plan = await changeSet(failing, { IncludePropertyValues: true });
  expect((await deploy(failing)).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(await failure()).toContain(PASSWORD);
  expect((await inventory())['/copy'].Value).toBe('pw=hush-first');
  await destroy();

  expect(written.join() + JSON.stringify(plan)).not.toContain('hush');
});

test('an attribute that the template reads has the value, as on AWS', async () => {
  const { deploy } = await withSecrets();

  const stack = await deploy(
    template({ Copy: parameter(PASSWORD) }, { Outputs: { Shown: { Value: getAtt('Copy.Value') } } }),
  );

  expect(stack.Outputs[0].OutputValue).toBe('hush-first');
});

test('an attribute that only a later template reads still carries the value to its reader', async () => {
  const { deploy, inventory } = await withSecrets();
  await deploy(template({ Copy: parameter(PASSWORD) }));

  await deploy(template({ Copy: parameter(PASSWORD), Reader: parameter(getAtt('Copy.Value'), '/reader') }));

  expect((await inventory())['/reader'].Value).toBe('hush-first');
});

test('a secret is read again only when its resource is updated', async () => {
  const { deploy, call, inventory } = await withSecrets();
  const copy = parameter(PASSWORD, '/copy');
  await deploy(template({ Copy: copy }));
  await call('secretsmanager', 'PutSecretValue', {
    SecretId: 'login',
    SecretString: '{"password":"hush-second"}',
  });

  await deploy(template({ Copy: copy, Queue: queue() }));
  expect((await inventory())['/copy'].Value).toBe('hush-first');

  await deploy(template({ Copy: { ...copy, Properties: { ...copy.Properties, Description: 'edited' } } }));
  expect((await inventory())['/copy'].Value).toBe('hush-second');
});

test('a name that came from a secret stays when the secret changes', async () => {
  const { deploy, call, physicalIds, inventory } = await withSecrets();
  const delayed = (DelaySeconds) => template({ Jobs: queue({ QueueName: PASSWORD, DelaySeconds }) });
  await deploy(delayed(1));
  const { Jobs } = await physicalIds();
  await call('secretsmanager', 'PutSecretValue', { SecretId: 'login', SecretString: '{"password":"next"}' });

  await deploy(delayed(2));

  expect(await physicalIds()).toEqual({ Jobs });
  expect((await inventory())[Jobs]).toMatchObject({ QueueName: 'hush-first', DelaySeconds: 2 });
});

test('a resource whose secret is gone can be moved off it, or deleted', async () => {
  const { deploy, destroy, forget, inventory } = await withSecrets();
  await deploy(template({ Moved: parameter(PASSWORD), Kept: parameter(PASSWORD) }));
  await forget();

  const stack = await deploy(template({ Moved: parameter('plain'), Kept: parameter(PASSWORD) }));

  expect(stack.StackStatus).toBe('UPDATE_COMPLETE');
  expect((await destroy()).StackStatus).toBe('DELETE_COMPLETE');
  expect(Object.keys(await inventory())).toEqual(['/master']);
});

test.each([
  ['secretsmanager:absent', "Secrets Manager can't find the specified secret. (Service: AWSSecretsManager;"],
  ['secretsmanager:login:::AWSPENDING', 'secret value for staging label: AWSPENDING'],
  [
    'secretsmanager:login:SecretString:constructor',
    'Could not find a value associated with JSONKey in SecretString',
  ],
  ['ssm-secure:/master:2', 'Parameters: [ssm-secure:/master:2] cannot be found.'],
  ['ssm-secure:/plain', 'Secure ssm-secure prefix was used for non-secure parameter /plain'],
])('%s fails its resource', async (reference, words) => {
  const { deploy, call, failure } = await withSecrets();
  await call('ssm', 'PutParameter', { Name: '/plain', Type: 'String', Value: 'plain' });
  const Properties = { LoginProfile: { Password: `{{resolve:${reference}}}` } };

  const stack = await deploy(template({ User: { Type: 'AWS::IAM::User', Properties } }));

  expect(stack.StackStatus).toBe('ROLLBACK_COMPLETE');
  expect(await failure()).toContain(words);
});

test.each([
  [
    parameter(SECURE_STRING),
    'SSM Secure reference is not supported in: [AWS::SSM::Parameter/Properties/Value]',
  ],
  [
    parameter({ 'Fn::Sub': '{{resolve:ssm-secure:${Queue.QueueName}}}' }),
    'SSM Secure reference is not supported in',
  ],
])('a secure reference where it would not be resolved is refused (%#)', async (Misplaced, words) => {
  await expect(simulate().deploy(template({ Queue: queue(), Misplaced }))).rejects.toThrow(words);
});

test("a provider's state and its bugs lose the value too, and the state gets it back", async () => {
  const source = { readSecret: async () => '{"password":"hush"}' };
  const create = async ({ properties, state }) => {
    if (state) throw new Error(`broke on ${state.kept}`, { cause: state.kept.length });
    return { status: 'pending', state: { kept: properties.Value }, askAgainAt: 0 };
  };
  const provider = withSecureReferences({ create }, source);
  const request = { place: CALLER, type: 'Any', token: '1', properties: { Value: PASSWORD } };

  const { state } = await provider.create(request);
  const error = await provider.create({ ...request, state }).catch((thrown) => thrown);

  expect(state).toEqual({ kept: PASSWORD });
  expect(error.cause).toBe('hush'.length);
  expect(error.stack).toContain(`broke on ${PASSWORD}`);
});

test('a call with no reference is passed on as it is', async () => {
  const provider = withSecureReferences({ create: async (request) => request }, {});
  const request = { properties: { Tags: [{ Key: 'a', Value: '{{not a reference}}' }] } };

  expect(await provider.create(request)).toBe(request);
});
