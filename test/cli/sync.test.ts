import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SSM } from '@aws-sdk/client-ssm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Bookmark } from '../../src/cli/sync/bookmark.ts';
import { Remote } from '../../src/cli/sync/remote.ts';
import { modulePackage, releasingTo, store, STORE, storeFragment } from '../features/registry/support.ts';
import { temporaryFolder } from '../support/folder.ts';
import { database, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';
import { shell } from './shell.ts';

vi.setConfig({ testTimeout: 60_000 });

const DEPLOYMENT = { 'template-file-path': 'infra/app.json' };
const app = (resources, sections) => ({ 'infra/app.json': template(resources, sections) });
const REPLACED_DATABASE = database({ StorageEncrypted: true });

async function repository() {
  const world = await shell();
  const [folder, state] = [temporaryFolder(), temporaryFolder()];
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  const git = (...args) =>
    execFileSync('git', ['-C', folder, ...identity, ...args], { encoding: 'utf8' }).trim();
  git('init', '--quiet', '--initial-branch=main');
  const commit = (files) => {
    for (const [name, content] of Object.entries(files)) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      rmSync(path, { force: true });
      if (content.linkTo) symlinkSync(content.linkTo, path);
      else writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    }
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', 'An edit');
    return git('rev-parse', 'HEAD');
  };
  const options = ['--branch', 'main', '--deployment-file', 'deploy.yaml', '--stack', 'app', '--once'];
  const syncFrom = (remote, ...args) =>
    world.formwork('sync', ...options, '--state-dir', state, ...args, '--', remote);
  const cfn = world.client.cloudFormation;
  return {
    ...world,
    cfn,
    folder,
    git,
    commit,
    syncFrom,
    sync: (...args) => syncFrom(folder, ...args),
    changeSets: async () => (await cfn.listChangeSets({ StackName: 'app' })).Summaries,
    resources: async () => {
      const { StackResources } = await cfn.describeStackResources({ StackName: 'app' });
      return Object.fromEntries(
        StackResources.map((each) => [each.LogicalResourceId, each.PhysicalResourceId]),
      );
    },
    updates: async () =>
      (await cfn.describeStackEvents({ StackName: 'app' })).StackEvents.filter(
        (event) => event.LogicalResourceId === 'app' && event.ResourceStatus === 'UPDATE_IN_PROGRESS',
      ).length,
  };
}

/** A stack with a database, and a commit that is held because it would replace it. */
async function holding() {
  const repo = await repository();
  repo.commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Db: database() }) });
  await repo.sync();
  const { Db } = await repo.resources();
  repo.commit(app({ Db: REPLACED_DATABASE }));
  const { changeSetName } = JSON.parse((await repo.sync('--format', 'json')).out);
  return { ...repo, Db, changeSetName };
}

test('deploys two safe commits, and holds one that replaces a database until it is approved', async () => {
  const { commit, sync, resources, updates, changeSets } = await repository();
  commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Db: database() }) });
  expect(await sync()).toMatchObject({ status: 0, out: expect.stringContaining('is in sync') });
  const { Db } = await resources();

  commit(app({ Db: database(), Jobs: queue() }));
  commit(app({ Db: database(), Jobs: queue(), Mail: queue() }));
  const last = commit(app({ Db: REPLACED_DATABASE, Jobs: queue(), Mail: queue() }));
  const held = await sync();

  expect(held).toMatchObject({ status: 2, out: expect.stringMatching(/is held:\n +Db .* will be replaced/) });
  expect(await resources()).toEqual({ Db, Jobs: expect.any(String), Mail: expect.any(String) });
  expect(await updates()).toBe(2);
  const [, name] = /--approve (\S+),/.exec(held.out);
  expect(await sync()).toMatchObject({ status: 2, out: expect.stringContaining(name) });
  expect(await changeSets()).toMatchObject([
    { ChangeSetName: name, Description: expect.stringContaining(last) },
  ]);

  expect(await sync('--approve', name)).toMatchObject({ status: 0 });
  expect((await resources()).Db).not.toBe(Db);
});

test("plans with the server's modules, so a safe edit deploys and a module's destructive upgrade is held", async () => {
  const repo = await repository();
  const release = await releasingTo(repo);
  await release(STORE, modulePackage(storeFragment('a')));
  repo.commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Data: store() }) });
  await repo.sync();

  repo.commit(app({ Data: store(), Jobs: queue() }));
  expect(await repo.sync()).toMatchObject({ status: 0 });

  await release(STORE, modulePackage(storeFragment('b')));
  repo.commit(app({ Data: store(), Jobs: queue(), Mail: queue() }));
  expect(await repo.sync()).toMatchObject({
    status: 2,
    out: expect.stringMatching(/is held:\n +DataQueue .* will be replaced/),
  });
  expect(Object.keys(await repo.resources()).toSorted()).toEqual(['DataQueue', 'Jobs']);
});

describe('a held commit', () => {
  test('is approved by executing its change set', async () => {
    const { cfn, sync, changeSetName, updates } = await holding();

    await cfn.executeChangeSet({ StackName: 'app', ChangeSetName: changeSetName });

    expect(await sync()).toMatchObject({ status: 0, out: expect.stringContaining('was deployed') });
    expect(await updates()).toBe(1);
  });

  test('gives way to a commit that mends it, and can then no longer be approved', async () => {
    const { commit, sync, resources, changeSets, changeSetName, Db } = await holding();
    commit(app({ Db: database(), Jobs: queue() }));

    expect(await sync('--approve', changeSetName)).toMatchObject({ status: 1 });
    expect(await sync()).toMatchObject({ status: 0 });
    expect(await resources()).toEqual({ Db, Jobs: expect.any(String) });
    expect(await changeSets()).toEqual([]);
  });

  test('needs a new approval once the stack has changed', async () => {
    const { deploy, sync, resources, changeSetName, Db } = await holding();
    await deploy(template({ Db: database(), Jobs: queue() }));

    expect(await sync('--approve', changeSetName)).toMatchObject({ status: 1 });
    expect(await sync()).toMatchObject({ status: 2, out: expect.not.stringContaining(changeSetName) });
    expect((await resources()).Db).toBe(Db);
  });

  test('can be approved while another sync has the place', async () => {
    const { sync, stack, changeSetName } = await holding();
    const open = Bookmark.open.bind(Bookmark);
    const spy = vi.spyOn(Bookmark, 'open').mockImplementationOnce((folder) => {
      const other = open(folder);
      onTestFinished(() => other.close());
      return open(folder);
    });
    onTestFinished(() => spy.mockRestore());

    expect(await sync()).toMatchObject({ status: 1, err: expect.stringContaining('Another sync') });
    expect(await sync('--approve', changeSetName)).toMatchObject({ status: 0 });
    expect((await stack()).StackStatus).toBe('UPDATE_COMPLETE');
  });
});

describe('a stack that someone else has deployed to', () => {
  async function overtaken(resources) {
    const repo = await repository();
    repo.commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Setting: parameter('branch') }) });
    await repo.sync();
    await repo.deploy(template(resources));
    return repo;
  }

  test('is not called in sync, and is put back only once that is approved', async () => {
    const { commit, sync, updates } = await overtaken({ Setting: parameter('hotfix') });

    expect(await sync()).toMatchObject({ status: 2, out: expect.stringContaining('changed outside sync') });
    commit({ 'one.md': 'Words' });
    commit({ 'two.md': 'Words' });
    const { result, changeSetName } = JSON.parse((await sync('--format', 'json')).out);
    expect([result, await updates()]).toEqual(['held', 1]);

    expect(await sync('--approve', changeSetName)).toMatchObject({ status: 0 });
    expect(await sync()).toMatchObject({
      status: 0,
      out: expect.stringMatching(/^The stack app is in sync/),
    });
    expect(await updates()).toBe(2);
  });

  test('is in sync again once the branch has caught up, or the stack is put back', async () => {
    const { commit, sync, deploy, changeSets } = await overtaken({ Setting: parameter('hotfix') });
    await sync();

    commit(app({ Setting: parameter('hotfix') }));
    expect(await sync()).toMatchObject({ status: 0, out: expect.stringContaining('changes nothing') });
    await deploy(template({ Setting: parameter('other') }));
    expect(await sync()).toMatchObject({ status: 2 });
    await deploy(template({ Setting: parameter('hotfix') }));

    expect(await sync()).toMatchObject({ status: 0 });
    expect(await changeSets()).toEqual([]);
  });
});

test('holds a commit that will fail, and one that cannot be foreseen', async () => {
  const { commit, sync, updates, client } = await repository();
  commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Setting: parameter('a', '/name') }) });
  await sync();

  commit(app({ Renamed: parameter('b', '/name') }));
  expect(await sync()).toMatchObject({ status: 2, out: expect.stringContaining('Renamed will fail') });

  const s3 = await client.s3();
  await s3.createBucket({ Bucket: 'published' });
  const publish = async (Key) => {
    await s3.putObject({ Bucket: 'published', Key, Body: JSON.stringify(template({ [Key]: queue() })) });
    commit(
      app({
        Setting: parameter('a', '/name'),
        Child: nestedStack(`https://published.s3.amazonaws.com/${Key}`),
      }),
    );
  };
  await publish('Jobs');
  await publish('Mail');
  expect(await sync()).toMatchObject({
    status: 2,
    out: expect.stringContaining('Not all of it can be foreseen'),
  });
  expect(await updates()).toBe(1);
});

describe('a commit that looks harmless is held when what it reads has changed', () => {
  async function noting(repo, resources, note) {
    repo.commit({ 'deploy.yaml': DEPLOYMENT, ...app({ ...resources, Note: parameter(note) }) });
    return repo.sync();
  }

  test('a stored value that may replace a database', async () => {
    const repo = await repository();
    const ssm = new SSM({ endpoint: repo.url, region: 'us-east-1', credentials: repo.client.target.keys });
    const choose = (Value) => ssm.putParameter({ Name: '/engine', Type: 'String', Value, Overwrite: true });
    const resources = { Db: database({ Engine: '{{resolve:ssm:/engine}}' }) };
    await choose('postgres');
    await noting(repo, resources, 'a');
    expect(await noting(repo, resources, 'b')).toMatchObject({ status: 0 });
    const before = await repo.resources();

    await choose('mysql');

    expect(await noting(repo, resources, 'c')).toMatchObject({
      status: 2,
      out: expect.stringMatching(/Db: .* replaced/),
    });
    expect(await repo.resources()).toEqual(before);
  });

  test("a published template whose output names the parent's queue", async () => {
    const repo = await repository();
    const s3 = await repo.client.s3();
    await s3.createBucket({ Bucket: 'published' });
    const publish = (Value) => {
      const Body = JSON.stringify(template({ Note: parameter('a') }, { Outputs: { Name: { Value } } }));
      return s3.putObject({ Bucket: 'published', Key: 'child', Body });
    };
    const resources = {
      Child: nestedStack('https://published.s3.amazonaws.com/child'),
      Jobs: queue({ QueueName: { 'Fn::GetAtt': 'Child.Outputs.Name' } }),
    };
    await publish('first');
    await noting(repo, resources, 'a');
    expect(await noting(repo, resources, 'b')).toMatchObject({ status: 0 });
    const before = await repo.resources();

    await publish('second');

    expect(await noting(repo, resources, 'c')).toMatchObject({
      status: 2,
      out: expect.stringMatching(/Jobs: .* replaced/),
    });
    expect(await repo.resources()).toEqual(before);
  });
});

test('the deployment file sets parameters and tags, and only the files of the stack count', async () => {
  const { commit, sync, stack, updates } = await repository();
  const sections = { Parameters: { Word: { Type: 'String', Default: 'plain' } } };
  commit({
    'deploy.yaml': 'template-file-path: ./current\nparameters:\n  Word: 007\ntags:\n  team: pay\n',
    current: { linkTo: 'infra/app.json' },
    ...app({ Setting: parameter(ref('Word')) }, sections),
  });
  await sync();
  expect(await stack()).toMatchObject({ Parameters: [{ ParameterValue: '007' }], Tags: [{ Key: 'team' }] });

  commit({ 'README.md': 'Hello' });
  expect(await sync()).toMatchObject({
    status: 0,
    out: expect.stringContaining('has the files that are deployed'),
  });
  expect(await updates()).toBe(0);

  commit({ 'deploy.yaml': DEPLOYMENT });
  await sync();
  expect(await stack()).toMatchObject({ Parameters: [{ ParameterValue: 'plain' }], Tags: [] });
});

test('nested templates are read from the commit, and judged with it', async () => {
  const { commit, sync, updates } = await repository();
  const child = (resources) => ({ 'parts/child.json': template(resources) });
  commit({
    'deploy.yaml': DEPLOYMENT,
    ...app({ Child: nestedStack('../parts/child.json') }),
    ...child({ Db: database() }),
  });
  expect(await sync()).toMatchObject({ status: 0 });

  commit(child({ Db: database(), Jobs: queue() }));
  commit(child({ Db: REPLACED_DATABASE, Jobs: queue() }));

  expect(await sync()).toMatchObject({ status: 2, out: expect.stringContaining('Child/Db') });
  expect(await updates()).toBe(1);
});

test('a bad commit leaves the stack alone and says what is wrong', async () => {
  const { commit, sync, file, updates, resources } = await repository();
  const outside = file('outside.json', template({ Stray: queue() }));
  const pointing = (path) => ({ 'deploy.yaml': { 'template-file-path': path } });
  commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Jobs: queue() }) });
  await sync();

  for (const [files, complaint] of [
    [{ 'deploy.yaml': 'a: [' }, /deploy\.yaml/],
    [{ 'deploy.yaml': { ...DEPLOYMENT, parameter: {} } }, /Did you mean parameters/],
    [{ 'deploy.yaml': { ...DEPLOYMENT, parameters: { Stray: 1 } } }, /Stray/],
    [pointing('missing.json'), /no such file/],
    [pointing(outside), /absolute path/],
    [pointing('infra/../../outside.json'), /must stay inside/],
    [{ ...pointing('link'), link: { linkTo: outside } }, /symbolic link/],
    [{ ...pointing('link/outside.json'), link: { linkTo: '..' } }, /symbolic link/],
    [{ ...pointing('link'), link: { linkTo: 'link' } }, /circle/],
    [
      { 'deploy.yaml': DEPLOYMENT, ...app({ Jobs: queue(), Child: nestedStack(outside) }) },
      /must stay inside/,
    ],
    [app({ Jobs: { Type: 'AWS::SQS::Queu' } }), /Queu/],
  ]) {
    commit(files);
    expect(await sync()).toMatchObject({ status: 1, err: expect.stringMatching(complaint) });
  }
  expect(await updates()).toBe(0);

  commit(app({ Jobs: queue(), Mail: queue() }));
  expect(await sync()).toMatchObject({ status: 0 });
  expect(Object.keys(await resources())).toEqual(['Jobs', 'Mail']);
});

test('a failed deployment is not repeated unasked, and a first one is cleared away', async () => {
  const { commit, sync, stack } = await repository();
  commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Setting: parameter('{{resolve:secretsmanager:missing}}') }) });

  expect(await sync()).toMatchObject({ status: 3, out: expect.stringMatching(/failed:\n +Setting/) });
  const { StackId } = await stack();
  expect(await sync()).toMatchObject({ status: 3 });
  expect((await stack()).StackId).toBe(StackId);
  expect(await sync('--retry')).toMatchObject({ status: 3 });
  expect((await stack()).StackId).not.toBe(StackId);

  commit(app({ Setting: parameter('plain') }));
  expect(await sync()).toMatchObject({ status: 0 });
});

test('after a force-push only the last commit counts, and it is judged like any other', async () => {
  const { commit, git, sync, resources } = await repository();
  const first = commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Setting: parameter('a') }) });
  commit(app({ Setting: parameter('a'), Db: database() }));
  await sync();

  git('reset', '--quiet', '--hard', first);

  expect(await sync()).toMatchObject({ status: 2, out: expect.stringContaining('was rewritten') });
  expect(await resources()).toHaveProperty('Db');
});

test('a sync that is cut off before or after any save deploys each commit once', async () => {
  const { commit, sync, updates, changeSets } = await repository();
  commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Setting: parameter('first') }) });
  await sync();
  const save = Object.getOwnPropertyDescriptor(Bookmark.prototype, 'save').value;

  for (let cut = 1; cut <= 6; cut++) {
    commit(app({ Setting: parameter(`value ${cut}`) }));
    let points = 0;
    const spy = vi.spyOn(Bookmark.prototype, 'save').mockImplementation(function (position) {
      if (++points === cut) throw new Error('killed');
      save.call(this, position);
      if (++points === cut) throw new Error('killed');
    });
    expect(await sync()).toMatchObject({ status: 1, err: 'killed' });
    spy.mockRestore();

    expect(await sync()).toMatchObject({ status: 0 });
    expect(await updates()).toBe(cut);
    expect(await changeSets()).toEqual([]);
  }
});

test('a remote or a branch that is wrong is refused, and credentials are never shown', async () => {
  const { commit, sync, syncFrom, folder, url } = await repository();
  commit({ 'deploy.yaml': DEPLOYMENT, ...app({ Jobs: queue() }) });
  const refused = (wording) => ({ status: 1, err: expect.stringMatching(wording) });

  expect(await sync('--branch', 'other')).toMatchObject(refused(/has no branch other/));
  expect(await sync('--branch=--all')).toMatchObject(refused(/not the name of a branch/));
  expect(await sync('--branch', 'a:b')).toMatchObject(refused(/not the name of a branch/));
  expect(await sync('--deployment-file', '../deploy.yaml')).toMatchObject(refused(/must stay inside/));
  expect(await syncFrom('--version')).toMatchObject(refused(/cannot begin with a dash/));
  expect(await syncFrom(join(folder, 'nowhere'))).toMatchObject(refused(/cannot be read/));
  // The port is no number, so git gives up before it connects.
  const { err } = await syncFrom(`${url.replace('://', '://robot:hush-hush@')}x/shop.git`);
  expect(err).toMatch(/cannot be read/);
  expect(err).not.toMatch(/hush|robot/);
  expect(new Remote('https://robot:p@ss/word@example.com/a.git?token=hush').shown).toBe(
    'https://example.com/a.git',
  );
});
