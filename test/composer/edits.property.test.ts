import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { valueAt, withValue } from '../../console/src/composer/edits/documents.ts';
import { renameResource } from '../../console/src/composer/edits/rename.ts';
import { removeValue, setValue } from '../../console/src/composer/edits/values.ts';
import { parseDocument } from '../../src/template/document.ts';
import { propertyRuns } from '../support/seeded.ts';

const RUNS = propertyRuns(300);

const pieces = [
  'a',
  'Queue',
  ' ',
  '\n',
  '\r',
  '\t',
  ': ',
  ' #',
  '"',
  "'",
  '\\',
  '- ',
  ',',
  ']',
  '{',
  '*',
  '!',
  'é😀',
  '\u0085',
  'on',
  '1.10',
  '~',
];
const awkwardText = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join(''));
const calls = fc.constantFrom(
  { Ref: 'Queue' },
  { 'Fn::GetAtt': ['Queue', 'Arn'] },
  { 'Fn::Sub': 'a\n${Queue}\n' },
);

function values(text, key) {
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, fc.nat(9), fc.boolean(), calls),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    ),
  })).value;
}

const written = values(fc.constantFrom('a', 'b c', 'two\nlines\n', ''), fc.constantFrom('K', 'L', 'M'));
const typed = values(awkwardText, awkwardText);

function commented(text) {
  return text.replace(
    /^ *[A-Z]\w*:(?: |$)/gm,
    (line, offset) => `${/^ */.exec(line)[0]}# note ${offset}\n${line}`,
  );
}

const layouts = [
  (document) => JSON.stringify(document),
  (document) => JSON.stringify(document, null, '\t').replaceAll('\n', '\r\n'),
  (document) => commented(stringify(document, { aliasDuplicateObjects: false })),
  (document) => stringify(document, { aliasDuplicateObjects: false }).replaceAll('Ref: Queue', '!Ref Queue'),
  (document) =>
    stringify(document, { aliasDuplicateObjects: false, indent: 4, indentSeq: false }).replaceAll(
      '\n',
      '\r\n',
    ),
  (document) =>
    `# flow\n${stringify(document, { aliasDuplicateObjects: false, collectionStyle: 'flow', lineWidth: 40 })}`,
];

function pathsIn(node, path) {
  if (typeof node !== 'object') return [path];
  const entries = Array.isArray(node) ? [...node.entries()] : Object.entries(node);
  const isCall = entries.some(([key]) => /^(?:Ref|Fn::)/.test(key));
  return [path, ...(isCall ? [] : entries.flatMap(([key, child]) => pathsIn(child, [...path, key])))];
}

const cases = fc.tuple(written, fc.constantFrom(...layouts), fc.nat()).map(([value, layout, choice]) => {
  const document = { Resources: { Queue: { Type: 'T', Metadata: value } }, Last: 1 };
  const paths = pathsIn(value, ['Resources', 'Queue', 'Metadata']);
  return { document, text: layout(document), path: paths[choice % paths.length] };
});

function isSubsequence(part, whole) {
  let found = 0;
  for (let at = 0; at < whole.length; at++) if (whole[at] === part[found]) found++;
  return found >= part.length;
}

function notesIn(text) {
  return text.match(/# note \d+/g) ?? [];
}

test('any value can be set anywhere, and the line breaks stay of one kind', () => {
  fc.assert(
    fc.property(cases, typed, ({ document, text, path }, value) => {
      const edited = setValue(text, path, value);
      expect(parseDocument(edited)).toEqual(withValue(document, path, value));
      expect(edited).not.toMatch(text.includes('\r\n') ? /[^\r]\n/ : /\r/);
      if (typeof valueAt(document, path) !== 'object') expect(notesIn(edited)).toEqual(notesIn(text));
    }),
    RUNS,
  );
});

test('a new member only adds to the text, and removing it restores every byte', () => {
  fc.assert(
    fc.property(cases, typed, ({ document, text, path }, value) => {
      const above = path.slice(0, -1);
      const parent = valueAt(document, above);
      const place = [...above, Array.isArray(parent) ? parent.length : 'New'];
      const edited = setValue(text, place, value);
      expect(isSubsequence(text, edited)).toBe(true);
      expect(removeValue(edited, place)).toBe(text);
    }),
    RUNS,
  );
});

test('any value can be removed, and the comments around a scalar stay', () => {
  fc.assert(
    fc.property(cases, ({ document, text, path }) => {
      const edited = removeValue(text, path);
      expect(parseDocument(edited)).toEqual(withValue(document, path, undefined));
      if (typeof valueAt(document, path) !== 'object') expect(notesIn(edited)).toEqual(notesIn(text));
    }),
    RUNS,
  );
});

test('a rename changes the name and not one byte more', () => {
  fc.assert(
    fc.property(cases, ({ text }) => {
      expect(renameResource(text, 'Queue', 'Inbox')).toBe(text.replaceAll('Queue', 'Inbox'));
    }),
    RUNS,
  );
});
