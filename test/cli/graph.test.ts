import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { addGraph } from '../../src/cli/commands/graph.ts';
import { diagramOf } from '../../src/template/diagram.ts';
import { locatorOf, parseDocument } from '../../src/template/document.ts';
import { temporaryFolder } from '../support/folder.ts';

async function graph(files, ...args) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const result = { out: '', err: '' };
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((result.out += String(text)))),
    vi.spyOn(console, 'error').mockImplementation((text) => void (result.err += text)),
  ];
  const program = new Command().exitOverride();
  addGraph(program);
  try {
    await program.parseAsync(['graph', join(folder, 'app.yaml'), ...args], { from: 'user' });
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return result;
}

const APP = `Parameters:
  Stage: {Type: String}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  end:
    Type: AWS::SQS::Queue
  Topic:
    Type: AWS::SNS::Topic
    Condition: IsProd
    DependsOn: [end, Child]
    Properties:
      DisplayName: !Sub ['\${end.QueueName} \${Child} \${!Topic} \${Stage}', {Child: x}]
  Child:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: child.yaml
      Parameters: {Url: !Ref end}
`;
const CHILD = `Parameters: {Url: {Type: String}}
Resources:
  end: {Type: 'AWS::SNS::Topic'}
  Name: {Type: 'AWS::SSM::Parameter', Properties: {Type: String, Value: !GetAtt end.TopicName}}
`;
const FILES = { 'app.yaml': APP, 'child.yaml': CHILD };

test('the model has every resource with its line, and every reference with its kind and property', () => {
  const { nodes, edges } = diagramOf(parseDocument(APP), locatorOf(APP));
  expect(
    nodes.map(({ id, condition, isNestedStack, position }) => [id, condition, isNestedStack, position.line]),
  ).toEqual([
    ['end', undefined, false, 6],
    ['Topic', 'IsProd', false, 8],
    ['Child', undefined, true, 14],
  ]);
  expect(edges.map(({ from, to, kind, property }) => `${from} ${to} ${kind} ${property}`)).toEqual([
    'Topic end Sub DisplayName',
    'Topic end DependsOn DependsOn',
    'Topic Child DependsOn DependsOn',
    'Child end Ref Parameters',
  ]);
});

test('the model takes a template that is half written', () => {
  const resources = {
    A: null,
    B: { Type: 1, DependsOn: [{}, 'A', 'Gone'], Properties: { X: { 'Fn::Sub': [] } } },
  };
  const { nodes, edges } = diagramOf({ Resources: resources });
  expect(nodes.map(({ type }) => type)).toEqual(['', '']);
  expect(edges).toMatchObject([{ from: 'B', to: 'A' }]);
});

test('Mermaid draws a nested template as a subgraph, and no id is a keyword', async () => {
  expect((await graph(FILES, '--parameters', 'Stage=dev')).out).toBe(`flowchart LR
  r_end["end<br/>AWS::SQS::Queue"]
  r_Topic["Topic<br/>AWS::SNS::Topic<br/>if IsProd (false)"]
  style r_Topic stroke-dasharray: 5 5
  subgraph r_Child["Child · AWS::CloudFormation::Stack"]
    r_Child_end["end<br/>AWS::SNS::Topic"]
    r_Child_Name["Name<br/>AWS::SSM::Parameter"]
    r_Child_end -->|"Value (GetAtt TopicName)"| r_Child_Name
  end
  r_end -->|"DisplayName (Sub QueueName)<br/>DependsOn"| r_Topic
  r_Child -.->|"DependsOn"| r_Topic
  r_end -->|"Parameters (Ref)"| r_Child
`);
});

test('DOT draws it as a cluster, and a parameter needs no value', async () => {
  const { out } = await graph(FILES, '--format', 'dot');
  expect(out).toContain('"Topic" [label="Topic\\nAWS::SNS::Topic\\nif IsProd", style=dashed];');
  expect(out).toContain('subgraph "cluster_Child" {');
  expect(out).toContain('"Child/end" -> "Child/Name" [label="Value (GetAtt TopicName)"];');
});

test('any text is escaped', async () => {
  const properties = { '"]<b>&\\\n': { Ref: 'A' } };
  const resources = { A: { Type: 'Custom::A' }, B: { Type: 'Custom::B', Properties: properties } };
  const files = { 'app.yaml': JSON.stringify({ Resources: resources }) };
  expect((await graph(files)).out).toContain('|"#34;#93;#60;b#62;#38;#92;#92;n#32;#40;Ref#41;"|');
  expect((await graph(files, '--format', 'dot')).out).toContain(String.raw`"\"]<b>&amp;\\\\n (Ref)"`);
});

test('loops are expanded, and what is out of reach is named', async () => {
  const { out, err } = await graph({
    'app.yaml': `Transform: AWS::LanguageExtensions
Resources:
  Fn::ForEach::Queues: [Name, [A, B], {'Queue\${Name}': {Type: 'AWS::SQS::Queue'}}]
  Far: {Type: 'AWS::CloudFormation::Stack', Properties: {TemplateURL: 'https://b.s3.amazonaws.com/t'}}
`,
  });
  expect(out).toMatch(/r_QueueA\[.*\n.*r_QueueB\[/);
  expect(err).toContain('the nested stack Far');
});

test('a mistake is reported with its line', async () => {
  const text = 'Resources:\n  A:\n    Type: AWS::SQS::Queue\n    DependsOn: B\n';
  await expect(graph({ 'app.yaml': text })).rejects.toThrow(/app\.yaml:4:\d+: .*Unresolved/);
});
