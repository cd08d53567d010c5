import { expect, test } from 'vitest';
import { awsCatalog } from '../../src/catalog/catalog.ts';
import { problemsBeyondPlan } from '../../src/features/composer/problems.ts';

function problemsIn(text, ...changed) {
  return problemsBeyondPlan(awsCatalog, text, new Set(changed)).map(
    ({ message, position }) => `${position.line} ${message}`,
  );
}

const TEXT = `Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      DelaySeconds: soon
      Tags: !If [IsProd, [], !Ref AWS::NoValue]
  Topic:
    Type: AWS::SNS::Topik
`;

test('a value that breaks its schema, and a misspelt type, are found at their lines', () => {
  expect(problemsIn(TEXT, 'Queue', 'Topic')).toEqual([
    '5 Queue: DelaySeconds: expected type: Integer, found: String',
    '8 Topic: There is no type AWS::SNS::Topik. Did you mean AWS::SNS::Topic?',
  ]);
});

test('a resource that the plan leaves alone is not judged', () => {
  expect(problemsIn(TEXT)).toEqual([]);
});

test('an alias, which the planner expands but a deployment refuses, is a problem', () => {
  const text = 'Resources:\n  A: &queue {Type: AWS::SQS::Queue}\n  B: *queue\n';
  expect(problemsIn(text)).toEqual([expect.stringMatching(/^3 .*aliases are not allowed/)]);
});
