import { describe, expect, test } from 'vitest';
import { connect, disconnect } from '../../console/src/composer/edits/connections.ts';
import { renameResource } from '../../console/src/composer/edits/rename.ts';
import {
  addResource,
  removeProperty,
  removeResource,
  setProperty,
} from '../../console/src/composer/edits/resources.ts';
import { removeValue, setValue } from '../../console/src/composer/edits/values.ts';
import { diagramOf } from '../../src/template/diagram.ts';
import { parseDocument } from '../../src/template/document.ts';

describe('setting a value', () => {
  test.each([
    ['keeps its comment and spacing', 'A:   1  # c\nB: 2\n', ['A'], 3, 'A:   3  # c\nB: 2\n'],
    ['keeps its quotes', `A: "x"\n`, ['A'], 'y', `A: "y"\n`],
    ['quotes what would be misread', 'A: x\n', ['A'], 'yes', `A: 'yes'\n`],
    ['fills an empty value', 'A: # c\nB: 1\n', ['A', 'X'], 1, 'A: # c\n  X: 1\nB: 1\n'],
    ['opens an empty mapping', 'A: {}\n', ['A', 'X', 0], 1, 'A:\n  X:\n    - 1\n'],
    ['indents as the file does', 'A:\n    X: 1\n', ['B', 'Z'], 1, 'A:\n    X: 1\nB:\n    Z: 1\n'],
    [
      'follows an unindented list',
      'A:\n- x\nB: 1\n',
      ['A', 1],
      { K: 1, V: 2 },
      'A:\n- x\n- K: 1\n  V: 2\nB: 1\n',
    ],
    [
      'goes after the comments of the last entry',
      'A:\n  X: 1\n  # c\n# d\n',
      ['B'],
      1,
      'A:\n  X: 1\n  # c\nB: 1\n# d\n',
    ],
    ['stays in flow style', 'A: {X: 1}\n', ['A', 'Z'], { Ref: 'Q' }, 'A: {X: 1, Z: !Ref Q}\n'],
    ['adds a line to a tall flow list', 'A: [\n  a # c\n  ]\n', ['A', 1], 'b', 'A: [\n  a, # c\n  b\n  ]\n'],
    ['edits within a short form', 'A: !If [C, a, b]\n', ['A', 'Fn::If', 2], 'z', 'A: !If [C, a, z]\n'],
    ['writes lines as a block', 'A: x # c\n', ['A'], 'a\nb\n', 'A: | # c\n  a\n  b\n'],
    ['adds after a block of text', 'A: |\n  a\n\n', ['B'], 1, 'A: |\n  a\nB: 1\n\n'],
    ['keeps an anchor', 'A: &a x\n', ['A'], 'z', 'A: &a z\n'],
    ['writes an alias out', 'A: &a {X: 1}\nB: *a\n', ['B', 'Z'], 2, 'A: &a {X: 1}\nB:\n  X: 1\n  Z: 2\n'],
    [
      'overrides a merged key',
      'A: &a {X: 1}\nB:\n  <<: *a\n',
      ['B', 'X'],
      2,
      'A: &a {X: 1}\nB:\n  <<: *a\n  X: 2\n',
    ],
    [
      'keeps CRLF, a mark and a bare last line',
      '\uFEFFA: 1\r\nB: 2',
      ['C', 'D'],
      3,
      '\uFEFFA: 1\r\nB: 2\r\nC:\r\n  D: 3',
    ],
    ['begins a file of comments', '# c', ['A', 'B'], 1, '# c\nA:\n  B: 1\n'],
    [
      'spreads JSON as the file does',
      '{\n\t"A": 1.10\n}',
      ['B'],
      [1],
      '{\n\t"A": 1.10,\n\t"B": [\n\t\t1\n\t]\n}',
    ],
  ])('%s', (_, before, path, value, after) => {
    expect(setValue(before, path, value)).toBe(after);
  });

  test.each([
    ['an anchored value that is in use', 'A: &a {X: 1}\nB: *a\n', ['A', 'X'], /shared through an anchor/],
    ['a member of a function', 'A: !If [C, a, b]\n', ['A', 'X'], /no place for X/],
    ['a member of text', 'A: x\n', ['A', 'X'], /no place for X/],
    ['a text that is not well-formed', 'A: [', ['A'], /Mend its text/],
  ])('refuses %s', (_, text, path, message) => {
    expect(() => setValue(text, path, 2)).toThrow(message);
  });
});

test.each([
  ['A: 1\n# c\nB: 2 # own\n# d\nC: 3\n', ['B'], 'A: 1\n# c\n# d\nC: 3\n'],
  ['A: 1\n\nB: 2\n\nC: 3\n', ['B'], 'A: 1\n\nC: 3\n'],
  ['A: # c\n  - x\n', ['A', 0], 'A: [] # c\n'],
  ['A:\n  - K: 1\n    V: 2\n', ['A', 0, 'K'], 'A:\n  - V: 2\n'],
  ['A: [a, b, c]\n', ['A', 1], 'A: [a, c]\n'],
  ['A: { X: 1, Z: 2 }\n', ['A', 'Z'], 'A: { X: 1 }\n'],
  ['{\r\n  "A": 1,\r\n  "B": 2\r\n}', ['B'], '{\r\n  "A": 1\r\n}'],
])('removing from %j', (before, path, after) => {
  expect(removeValue(before, path)).toBe(after);
});

const APP = `# Orders
Resources:
  Queue:  # Queue is the inbox
    Type: AWS::SQS::Queue

  QueueTopic:
    Type: "AWS::SNS::Topic"
    DependsOn: [Queue]
    Properties:
      DisplayName: !Sub '\${Queue.QueueName} Queue \${!Queue} \${QueueTopic2}'
      KmsMasterKeyId: !If [C, !Ref Queue, x]
      Subscription:
      - Endpoint: !GetAtt Queue.Arn
        Protocol: sqs
      TopicName: !Sub ['\${Queue}', {Queue: {"Fn::GetAtt": ["Queue", Arn]}}]
Outputs:
  Queue: {Value: {Ref: Queue}}
`;

function edgeAt(text, property) {
  return diagramOf(parseDocument(text)).edges.find((edge) => edge.property === property);
}

describe('resources', () => {
  test('one is added beside a loop that is all the template has', () => {
    const text =
      'Resources:\n  Fn::ForEach::Queues:\n    - Name\n    - [A, B]\n    - ${Name}: { Type: AWS::SQS::Queue }\n';

    expect(addResource(text, 'Topic', 'AWS::SNS::Topic')).toBe(
      `${text}  Topic:\n    Type: AWS::SNS::Topic\n`,
    );
  });

  test('a new one is set apart like the others, and removing it restores the text', () => {
    const added = addResource(APP, 'Logs', 'AWS::Logs::LogGroup');
    expect(added).toBe(APP.replace('Outputs:', '\n  Logs:\n    Type: AWS::Logs::LogGroup\nOutputs:'));
    expect(removeResource(added, 'Logs')).toBe(APP);
  });

  test('a name must be free and well-formed', () => {
    expect(() => addResource(APP, 'Queue', 'Custom::A')).toThrow('is taken');
    expect(() => renameResource(APP, 'Queue', 'my-queue')).toThrow('letters and digits');
  });

  test('the first property brings Properties, and the last one takes it away', () => {
    const edited = setProperty(APP, 'Queue', ['RedrivePolicy', 'maxReceiveCount'], 3);
    expect(edited).toContain('Queue\n    Properties:\n      RedrivePolicy:\n        maxReceiveCount: 3\n\n');
    expect(removeProperty(edited, 'Queue', ['RedrivePolicy'])).toBe(APP);
  });

  test('a rename reaches every reference, and nothing that only looks like one', () => {
    const expected = APP.replace('  Queue:  #', '  Inbox:  #')
      .replace('[Queue]', '[Inbox]')
      .replace('{Queue.', '{Inbox.')
      .replace('!Ref Queue', '!Ref Inbox')
      .replace('Queue.Arn', 'Inbox.Arn')
      .replace('"Queue"', '"Inbox"')
      .replace('{Ref: Queue}', '{Ref: Inbox}');
    expect(renameResource(APP, 'Queue', 'Inbox')).toBe(expected);
  });

  test('a name that YAML would read as a boolean is quoted', () => {
    expect(renameResource(APP, 'Queue', 'On')).toContain(`DependsOn: ['On']`);
  });

  test('a rename may not be captured by a variable of Fn::Sub', () => {
    const text = 'Resources:\n  A: {Type: T}\n  B: {Type: T, Metadata: !Sub ["${A}", {X: 1}]}\n';
    expect(() => renameResource(text, 'A', 'X')).toThrow('has a variable named X');
  });

  test('a removal takes it out of DependsOn, and leaves expressions as typed', () => {
    expect(removeResource(APP, 'Queue')).toBe(
      APP.replace(/ {2}Queue: {2}#.*\n.*\n/, '').replace(/.*DependsOn.*\n/, ''),
    );
  });
});

describe('connections', () => {
  const THREE = 'Resources:\n  A:\n    Type: T\n  B:\n    Type: T\n  C:\n    Type: T\n';

  test('a reference is written into the property, and disconnecting restores the text', () => {
    const edited = connect(THREE, { from: 'C', to: 'A', property: ['Arns', 0], attribute: 'Arn' });
    expect(edited).toBe(`${THREE}    Properties:\n      Arns:\n        - !GetAtt A.Arn\n`);
    expect(disconnect(edited, edgeAt(edited, 'Arns'))).toBe(THREE);
  });

  test('DependsOn grows from a name into a list', () => {
    const once = connect(THREE, { from: 'C', to: 'A' });
    expect(connect(once, { from: 'C', to: 'A' })).toBe(`${THREE}    DependsOn: A\n`);
    expect(connect(once, { from: 'C', to: 'B' })).toBe(`${THREE}    DependsOn:\n      - A\n      - B\n`);
  });

  test('a cycle is refused', () => {
    expect(() => connect(APP, { from: 'Queue', to: 'QueueTopic' })).toThrow('would make a cycle');
  });

  test('a branch of Fn::If becomes AWS::NoValue', () => {
    expect(disconnect(APP, edgeAt(APP, 'KmsMasterKeyId'))).toContain(`!If [C, !Ref 'AWS::NoValue', x]`);
  });

  test('an expression with other references in it is left alone', () => {
    expect(() => disconnect(APP, edgeAt(APP, 'DisplayName'))).toThrow('one part of an expression');
  });
});
