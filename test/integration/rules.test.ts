import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import { afterAll, expect, test } from 'vitest';
import { RENDERERS } from '../../src/cli/lint/output.ts';
import { lint } from '../../src/cli/lint/run.ts';
import { threadedValidator } from '../../src/providers/validator/validator.ts';
import { temporaryFolder } from '../support/folder.ts';
import { enableHook } from '../support/hooks.ts';
import { bodyOf, CALLER, simulate } from '../support/simulate.ts';
import { queue, template } from '../support/templates.ts';
import { zip } from '../support/zip.ts';

const RULES = `
let queues = Resources.*[ Type == 'AWS::SQS::Queue' ]
rule quick when %queues !empty {
  %queues.Properties.DelaySeconds <= 10
  << Violation: the delay is too long. Fix: use 10 at most. >>
}
let limit = Limits.Timeout
rule patient when Limits exists {
  %queues.Properties.VisibilityTimeout >= %limit
}
rule keeps when Changes exists {
  Changes[ action == 'DELETE' ] empty
}
`;

// Each set of rules costs the validator seconds, whatever its file is called. So all tests share one set and one name.
const thread = threadedValidator(120_000);
const validator = {
  close: () => thread.close(),
  validate(request) {
    const isUsual = request.rules.length === 0 || request.rules[0].content === RULES;
    const rules = isUsual ? [{ name: 'team.guard', content: RULES }] : request.rules;
    return thread.validate({ ...request, rules });
  },
};
afterAll(() => validator.close());

function folderOf(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bodyOf(content));
  }
  return folder;
}

function linted(content, options = {}, rules = { 'rules/team.guard': RULES }) {
  const folder = folderOf({ 'app.yaml': content, ...rules });
  return lint([join(folder, 'app.yaml')], { rules: [join(folder, 'rules')], ...options }, validator);
}

const brief = ({ findings }) => findings.map(({ line, severity, rule }) => `${line} ${severity} ${rule}`);

async function withGuardHook(
  settings,
  { key = 'team.guard', content = RULES as unknown, properties = {} } = {},
) {
  const simulation = simulate({ parts: { validator } });
  const { api, upload, store } = simulation;
  await upload(key, content, 'rules');
  await enableHook(api, 'AWS::Hooks::GuardHook', 'Team::Rules::Guard', {
    Properties: { ruleLocation: `s3://rules/${key}`, ...properties },
    ...settings,
  });
  // A rest lasts two seconds at most, and the validator may take longer to start.
  const finish = async () => {
    while ((await store.count('operations', { unfinished: 'yes' })) > 0) await simulation.settle();
  };
  return {
    ...simulation,
    async resultOf(content) {
      await simulation.deploy(content);
      await finish();
      const [{ HookResultId }] = (await api.ListHookResults()).HookResults;
      return api.GetHookResult({ HookResultId });
    },
  };
}

const FAULTY = `Resources:
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      DelaySeconds: 60
      Colour: red
`;

test("findings name the rule and the line, whether the rule is AWS's, the team's or ours", async () => {
  const report = await linted(FAULTY);

  expect(brief(report)).toEqual(['2 warning unprotected-data', '5 error quick', '6 error F3002']);
  expect(report.findings[1]).toMatchObject({
    logicalId: 'Jobs',
    message: 'the delay is too long.',
    fix: 'use 10 at most.',
  });
  expect(RENDERERS.text(report)).toMatch(
    /app\.yaml:5:7: error: Jobs: the delay[^]*2 errors, 1 warning in 1 template\./,
  );
  const [{ results }] = JSON.parse(RENDERERS.sarif(report)).runs;
  expect(results[2]).toMatchObject({
    ruleId: 'F3002',
    level: 'error',
    locations: [{ physicalLocation: { region: { startLine: 6 } } }],
  });
});

test('a folder stands for its templates, broken ones too, and for no other file', async () => {
  const folder = folderOf({
    'a/good.json': template({ Topic: { Type: 'AWS::SNS::Topic' } }),
    'broken.json': '{"Resources": {',
    'schema.json': { properties: { Resources: {} } },
    'settings.yaml': 'debug: true',
    'serverless.yml': 'resources:\n  Resources: {}\n',
    'indented.yaml': '  Resources:\n    Topic: { Type: AWS::SNS::Topic }\n',
    'misspelt.yaml': 'AWSTemplateFormatVersion: "2010-09-09"\nResorces: {}\n',
  });

  const { files } = await lint([folder], {}, validator);

  expect(files).toEqual(
    ['a/good.json', 'broken.json', 'indented.yaml', 'misspelt.yaml'].map((name) => join(folder, name)),
  );
});

test('a finding in what a transform makes is on the line that the user wrote', async () => {
  const report = await linted(
    `Transform: [AWS::LanguageExtensions, AWS::Serverless-2016-10-31]
Resources:
  Fn::ForEach::Queues:
    - Name
    - [A, B]
    - Queue\${Name}:
        Type: AWS::SQS::Queue
        Properties:
          DelaySeconds: 60
  Worker:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: src
      Handler: index.handler
      Runtime: python3.13
      MemorySize: 1
`,
    { ignore: ['unprotected-data'] },
  );

  expect(brief(report)).toEqual(['9 error quick', '9 error quick', expect.stringMatching(/^16 error /)]);
});

test.each([
  ['text that does not parse', 'Resources:\n  A: [\n', ['3 error invalid-template']],
  [
    'what a macro may mend',
    'Transform: Mine\nResources:\n  A:\n    Type: AWS::SNS::Topic\n    Count: 3\n',
    ['1 warning not-expanded', '5 warning E3001'],
  ],
  [
    'a loop over a parameter that has no value',
    `Transform: AWS::LanguageExtensions
Parameters:
  Names: { Type: CommaDelimitedList }
Resources:
  Fn::ForEach::Topics: [Name, !Ref Names, { "Topic\${Name}": { Type: AWS::SNS::Topic } }]
`,
    ['1 warning not-expanded'],
  ],
  [
    'an error that no module can mend, beside a reference that one may',
    `Resources:
  Site: { Type: Team::Web::Site::MODULE }
  Topic:
    Type: AWS::SNS::Topic
    DependsOn: SiteBucket
    Properties:
      DisplayName: !Ref SiteBucket
      Colour: red
`,
    expect.toSatisfy((found) => found.filter((each) => each.includes('error')).join() === '8 error F3002'),
  ],
  [
    'an attribute that SAM drops',
    `Transform: AWS::Serverless-2016-10-31
Resources:
  Table:
    Type: AWS::Serverless::SimpleTable
    DeletionPolcy: Retain
`,
    ['3 warning unprotected-data', '5 warning E3001'],
  ],
])('%s is reported as such', async (_, content, expected) => {
  expect(brief(await linted(content, { rules: [] }))).toEqual(expected);
});

test("what a team's rules cannot see is no pass", async () => {
  const content = 'Transform: Mine\nResources:\n  A: { Type: AWS::SNS::Topic }\n';

  expect(brief(await linted(content))).toEqual(['1 error not-expanded']);
});

test("silencing one of AWS's errors does not hide that a server would refuse the template", async () => {
  const content = template({ A: { Type: 'AWS::SNS::Topic', DependsOn: 'Nothing' } });

  expect(brief(await linted(content))).toEqual(['1 error E3005']);
  expect(brief(await linted(content, { ignore: ['E3005'] }))).toEqual(['1 error invalid-template']);
});

test.each(['\r', '\r\n'])('lines that end in %j are counted', async (ending) => {
  const report = await linted(`# A queue\n${FAULTY}`.replaceAll('\n', ending));

  expect(brief(report)).toEqual(['3 warning unprotected-data', '6 error quick', '7 error F3002']);
});

test("findings are silenced by flag, and in Metadata in our words, cfn-lint's or cfn-guard's", async () => {
  const onResource =
    '    Metadata: { cfn-lint: { config: { ignore_checks: [E3002] } }, guard: { SuppressedRules: [quick] } }\n';
  const onTemplate = 'Metadata: { formwork: { ignore: [unprotected-data] } }\n';

  expect(await linted(FAULTY + onResource + onTemplate)).toMatchObject({ findings: [], silenced: 3 });
  expect(brief(await linted(FAULTY, { ignore: ['quick:Jobs', 'F3002:Other', 'unprotected-data'] }))).toEqual([
    '6 error F3002',
  ]);
});

test.each([
  [{ 'rules/bad.guard': 'rule x { a == }' }, /bad\.guard.*line 1/],
  [{ 'rules/a.guard': RULES, 'rules/empty.guard': '# later\n' }, /empty\.guard: It holds no rule/],
  [{ 'rules/half.guard': 'let limit = 5\n' }, /half\.guard' holds no rule/],
  [
    { 'rules/a.guard': 'rule a { Resources exists }', 'rules/half.guard': 'let limit = 5\n' },
    /half\.guard' holds no rule/,
  ],
  [{ 'rules/notes.txt': 'x' }, /rules: It holds no \.guard file/],
  [{}, /rules: There is no such file or folder/],
])('rules that cannot be applied are an error that names them: %#', async (rules, message) => {
  await expect(linted(FAULTY, {}, rules)).rejects.toThrow(message);
});

test.each(['RESOURCE', 'STACK'])(
  'one rule file gives the same verdict in lint and in a Guard Hook on %s',
  async (target) => {
    for (const [properties, broken] of [
      [{ DelaySeconds: 60 }, ['quick']],
      [{}, ['quick']],
      [{ DelaySeconds: 5 }, []],
    ]) {
      const content = template({ Jobs: queue(properties) });
      const { resultOf, describe } = await withGuardHook({ TargetOperations: [target] });

      const { findings } = await linted(content);
      const { Annotations } = await resultOf(content);

      expect(findings.filter(({ source }) => source === 'guard').map(({ rule }) => rule)).toEqual(broken);
      expect(Annotations.map(({ AnnotationName }) => AnnotationName)).toEqual(broken);
      expect((await describe()).StackStatus).toBe(
        broken.length > 0 ? 'ROLLBACK_COMPLETE' : 'CREATE_COMPLETE',
      );
    }
  },
);

test.each([
  ['rules.zip', zip({ 'a/team.guard': RULES, 'README.md': 'x', '__MACOSX/a/._team.guard': '\0' })],
  ['rules.tar.gz', gzipSync(createTar([{ name: 'a/team.guard', data: RULES }]))],
])('a Guard Hook reads %s and input parameters, and writes its report', async (key, content) => {
  const properties = { logBucket: 'rules', options: { inputParams: ['s3://rules/limits.yaml'] } };
  const { resultOf, upload, cloud } = await withGuardHook({}, { key, content, properties });
  await upload('limits.yaml', 'Limits:\n  Timeout: 60\n', 'rules');

  const { HookStatusReason } = await resultOf(
    template({ Jobs: queue({ DelaySeconds: 1, VisibilityTimeout: 30 }) }),
  );

  const report = await cloud.readObject(CALLER, 'rules', HookStatusReason.split('s3://rules/')[1]);
  expect(JSON.parse(Buffer.from(report).toString())).toMatchObject({
    status: 'FAIL',
    failures: [{ name: 'patient' }],
  });
});

test.each([
  [{ properties: { ruleLocation: 's3://rules/gone.guard' } }, 'gone.guard: There is no such object'],
  [{ content: '# later' }, 'team.guard: It holds no rule'],
  [{ key: 'rules.zip' }, 'rules.zip: It cannot be unpacked'],
  [{ key: 'rules.tar.gz' }, 'rules.tar.gz: It cannot be unpacked'],
])('a Guard Hook whose rules cannot be read fails: %#', async (source, reason) => {
  const { resultOf, inventory } = await withGuardHook({}, source);

  const result = await resultOf(template({ Jobs: queue({ DelaySeconds: 1 }) }));

  expect(result).toMatchObject({ Status: 'HOOK_FAILED', HookStatusReason: expect.stringContaining(reason) });
  expect(Object.keys(await inventory())).toEqual(['rules']);
});
