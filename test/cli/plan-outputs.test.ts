import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { renderJson } from '../../src/cli/output/json.ts';
import { judge } from '../../src/cli/plan/gate.ts';
import { renderMarkdown } from '../../src/cli/plan/output/markdown.ts';
import { renderSarif } from '../../src/cli/plan/output/sarif.ts';
import { renderText } from '../../src/cli/plan/output/text.ts';
import { runProtect } from '../../src/cli/plan/run-protect.ts';
import {
  brief,
  folderWith,
  namedAfter,
  planFolders,
  planResources,
  planTemplates,
  resource,
  sub,
} from '../plan/planning.ts';
import { database, getAtt, nestedStack, parameter, queue, ref, template } from '../support/templates.ts';

const everyForm = (plan) => [
  renderText(plan, { colour: false }),
  renderJson(plan),
  renderMarkdown(plan),
  renderSarif(plan),
];

test('the text gives the verdict, the worst change, its cause and the way out', async () => {
  const before = readFileSync(new URL('../../examples/payments-database.yaml', import.meta.url), 'utf8');
  const plan = await planTemplates(
    before,
    before.replace('StorageEncrypted: false', 'StorageEncrypted: true'),
  );

  expect(renderText(plan, { colour: false }).split('\n').slice(0, 5)).toEqual([
    'DESTRUCTIVE: 1 to replace, 1 to modify',
    '',
    '± replace  PaymentsDb  AWS::RDS::DBInstance  its data survives only as a snapshot',
    '    StorageEncrypted: false → true, which forces replacement  after:15',
    expect.stringContaining('DBSnapshotIdentifier'),
  ]);
  expect(renderText(plan, { colour: true })).toContain('\u001B[1;31mDESTRUCTIVE');
  expect(JSON.parse(renderSarif(plan)).runs[0].results[0]).toMatchObject({
    ruleId: 'destructive',
    level: 'error',
    locations: [{ physicalLocation: { artifactLocation: { uri: 'after' }, region: { startLine: 15 } } }],
  });
});

test('a rename comes with the mapping for a stack refactor', async () => {
  const text = renderText(await planResources({ Old: queue() }, { New: queue() }), {
    colour: false,
    stackName: 'shop',
  });
  expect(JSON.parse(text.slice(text.indexOf('    [')))).toEqual([
    {
      Source: { StackName: 'shop', LogicalResourceId: 'Old' },
      Destination: { StackName: 'shop', LogicalResourceId: 'New' },
    },
  ]);
});

test('text from a template stays text', async () => {
  const hostile = '\u001B[2J\u009B\u202E\n# `<b>[a](b) ##[error]';
  const plan = await planResources(
    { Note: parameter('a') },
    { Note: resource('SSM::Parameter', { Value: hostile, '::error::x': 1 }) },
  );

  for (const output of everyForm(plan)) {
    for (const mark of ['\u001B', '\u009B', '\u202E', '\n# `']) expect(output).not.toContain(mark);
    expect(output).not.toMatch(/^\s*::|##\[/m);
  }
  expect(JSON.parse(renderJson(plan))).toEqual(plan);
  expect(renderMarkdown(plan)).toMatch(/ - `` Value: a → .*<b>.* `` at /);
  expect(renderSarif(plan)).toContain(String.raw`\\[a\\](b)`);
});

test('a NoEcho value is never shown, however far it travels', async () => {
  const Parameters = { Secret: { Type: 'String', NoEcho: true } };
  const files = {
    'main.json': template(
      {
        Note: parameter({ 'Fn::Base64': ref('Secret') }),
        Copy: parameter(getAtt('Note.Value')),
        Child: nestedStack('child.json', {
          Open: { 'Fn::Select': [0, { 'Fn::Split': ['-', ref('Secret')] }] },
        }),
      },
      { Parameters },
    ),
    'child.json': template(
      { Logs: namedAfter(sub('/${Open}')) },
      { Transform: 'AWS::LanguageExtensions', Parameters: { Open: { Type: 'String' } } },
    ),
  };
  const plan = await planFolders(files, files, {
    parameters: { Secret: 'newsecret-1' },
    beforeParameters: { Secret: 'oldsecret-1' },
  });

  expect(Object.keys(brief(plan)).toSorted()).toEqual(['Child', 'Child/Logs', 'Copy', 'Note']);
  for (const output of everyForm(plan)) expect(output).not.toMatch(/newsecret|oldsecret|bmV3|b2xk/);
});

test.each([
  [{ failOn: 'destructive' }, false, []],
  [{ failOn: 'will-fail' }, true, []],
  [{ failOn: 'destructive', allow: ['Jobs'] }, true, []],
  [{ failOn: 'destructive', allow: ['Jobs:remove'] }, false, ['Jobs:remove']],
  [{ failOn: 'disruptive', allow: ['Jobs:replace'] }, false, []],
  [{ failOn: 'disruptive', allow: ['Jobs:replace', 'Old'] }, true, []],
])('the gate %j passes: %s', async (gate, passes, unused) => {
  const plan = await planResources(
    { Jobs: queue(), Old: parameter('a') },
    { Jobs: queue({ FifoQueue: true }) },
  );
  expect(judge(plan, gate)).toEqual({ passes, unused });
});

test('a failure cannot be allowed', async () => {
  const plan = await planResources({ Db: database() }, { Db: database({ AllocatedStorage: '5' }) });
  expect(judge(plan, { failOn: 'destructive', allow: ['Db'] }).passes).toBe(false);
});

test('protect lists what is exposed, and its policy stops a replacement', async () => {
  const safe = { DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' };
  const resources = {
    Db: database({}, { DeletionPolicy: 'Snapshot' }),
    Jobs: queue({}, safe),
    Note: parameter('a'),
  };
  const path = folderWith({
    main: template({ ...resources, Child: nestedStack('child') }),
    child: template({ Logs: namedAfter('a') }),
  });
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());

  await runProtect(path('main'), { format: 'json', output: path('policy') });

  const { dataStores, nestedStackPolicies } = JSON.parse(write.mock.calls[0][0]);
  expect(
    dataStores.map(({ logicalId, exposures }) => [logicalId, ...exposures.map(({ attribute }) => attribute)]),
  ).toEqual([
    ['Db', 'UpdateReplacePolicy'],
    ['Jobs'],
    ['Child/Logs', 'DeletionPolicy', 'UpdateReplacePolicy'],
  ]);
  expect(nestedStackPolicies.Child.Statement[1].Resource).toEqual(['LogicalResourceId/Logs']);
  const Child = nestedStack(path('child'));
  const edited = { ...resources, Child, Jobs: queue({ FifoQueue: true }, safe), Note: parameter('b') };
  expect(
    brief(await planResources({ ...resources, Child }, edited, { stackPolicy: path('policy') })),
  ).toEqual({
    Jobs: 'replace retained !stack-policy',
    Note: 'modify',
  });
  await expect(runProtect(path('main'), { format: 'text', output: path('policy') })).rejects.toThrow(
    '--force',
  );
});
