import { describe, expect, test } from 'vitest';
import { headlineOf } from '../../console/src/review/verdicts.ts';
import { changedLines } from '../../console/src/ui/changed-lines.ts';

function marked(before, after) {
  const sides = changedLines(before?.join('\n'), after?.join('\n'));
  return [sides.before, sides.after].map((lines) =>
    lines.filter(({ isChanged }) => isChanged).map(({ text }) => text),
  );
}

describe('a diff marks', () => {
  test.each([
    [
      'a line that changes into one that stands elsewhere too',
      ['Allow', 'read', 'Deny', 'write', 'Deny', 'delete'],
      ['Allow', 'read', 'Allow', 'write', 'Deny', 'delete'],
      [['Deny'], ['Allow']],
    ],
    ['lines that change places', ['stop', 'copy', 'end'], ['copy', 'stop', 'end'], [['stop'], ['stop']]],
    ['a line that is repeated', ['run'], ['run', 'run'], [[], ['run']]],
    ['a new item, and not the comma before it', ['[', '1', ']'], ['[', '1,', '2', ']'], [[], ['2']]],
    ['a secret that is masked on both sides', ['****'], ['****'], [['****'], ['****']]],
    ['all of a value that is new', undefined, ['a', 'b'], [[], ['a', 'b']]],
  ])('%s', (_what, before, after, expected) => {
    expect(marked(before, after)).toEqual(expected);
  });

  test('too much and not too little, where the values are too long to compare', () => {
    const lines = Array.from({ length: 2000 }, (_, at) => `line ${at}`);

    const [, added] = marked(['same', 'a', ...lines, 'y'], ['same', 'b', ...lines, 'z']);

    expect(added).toEqual(['b', ...lines, 'z']);
  });
});

test('a headline names what cannot be foreseen beside what can', () => {
  const changes = [{ logicalId: 'Cache', risk: 'destructive', certain: true, data: 'lost' }];
  const unknowns = [{ logicalId: 'Ledger', risk: 'destructive' }, { risk: 'disruptive' }];

  expect(headlineOf({ verdict: 'destructive', changes, failures: [], unknowns })).toBe(
    'The data in Cache will be lost. Data may be lost in Ledger, which the plan cannot fully foresee.',
  );
});
