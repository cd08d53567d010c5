import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { signatureV4 } from '../src/api/access/signature-v4.ts';
import { checkConstraints } from '../src/api/constraints.ts';
import { decodeQuery } from '../src/api/query/decode.ts';
import { parseForm } from '../src/api/query/form.ts';
import { readChunks } from '../src/api/s3/chunks.ts';
import { loadShapes } from '../src/api/shapes.ts';
import { readParametersFile } from '../src/cli/plan/input/parameters.ts';
import { objectNamedBy } from '../src/features/templates/object-address.ts';
import { ApiError } from '../src/model/service.ts';
import { denialOf, logicalIdsIn, matchesWildcards, parseStackPolicy } from '../src/plan/stack-policy.ts';
import { TemplateError } from '../src/template/diagnostic.ts';
import { splitDynamicReferences } from '../src/template/dynamic-references.ts';
import { parseSub } from '../src/template/functions/sub.ts';
import { temporaryFolder } from './support/folder.ts';
import { propertyRuns } from './support/seeded.ts';

const { seed, numRuns } = propertyRuns(1000);

const SHAPES = loadShapes('cloudformation');
const ODD = ['__proto__', 'constructor', '\0', '\n', ' ', 'é', '😀', '\ufeff', '\\', '%', '0', '1', 'a'];

function fuzz(name, ...rest) {
  test(name, { timeout: Infinity }, () =>
    fc.assert(fc.property(...rest), { seed, numRuns, includeErrorInReport: true }),
  );
}

/** Text made mostly of a grammar's own words, which gets further into a parser than random characters do. */
function soup(words) {
  const word = fc.oneof(
    { arbitrary: fc.constantFrom(...words), weight: 8 },
    fc.constantFrom(...ODD),
    fc.string({ unit: 'grapheme', maxLength: 3 }),
  );
  return fc.array(word, { maxLength: 24, size: 'max' }).map((parts) => parts.join(''));
}

/** A valid document in which any part may be swapped for arbitrary JSON, or left out. */
function mutated(value) {
  let faithful = fc.constant(value);
  if (Array.isArray(value)) faithful = fc.tuple(...value.map(mutated));
  else if (typeof value === 'object')
    faithful = fc.record(
      Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mutated(each)])),
    );
  return fc.oneof({ arbitrary: faithful, weight: 16 }, fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined));
}

/** The result, or nothing if the input was refused in the proper way. */
function unlessRefused(Refusal, parse) {
  try {
    return parse();
  } catch (error) {
    if (error.constructor !== Refusal) throw error;
    expect(error.message).not.toBe('');
    return undefined;
  }
}

function decode(action, body) {
  const shape = { type: 'structure', name: SHAPES.operations[action][0] };
  const input = decodeQuery(SHAPES, shape, parseForm(Buffer.from(body)));
  checkConstraints(SHAPES, shape, input);
  return input;
}

describe('Query bodies', () => {
  const members = [
    'StackName=app&ChangeSetName=next&',
    'Parameters.member.1',
    'Tags.member.2.Key',
    'Capabilities.member.',
    'ResourcesToImport.member.1.ResourceIdentifier.entry.1',
    'RollbackConfiguration.MonitoringTimeInMinutes',
    'DisableRollback',
  ];
  const words = [...members, ...'.ParameterKey .key .value . = = & & + %41 %ff true 1e999 999999'.split(' ')];
  const action = fc.constantFrom(
    'CreateChangeSet',
    'CreateStack',
    ...Object.keys(SHAPES.operations).slice(0, 8),
  );

  fuzz('are decoded or refused', action, fc.oneof(soup(words), fc.uint8Array()), (name, body) => {
    const input = unlessRefused(ApiError, () => decode(name, body));
    expect(Object.getPrototypeOf(input ?? {})).toBe(Object.prototype);
    expect(Object.keys(Object.prototype)).toEqual([]);
  });

  const values = fc.array(
    soup(words).filter((text) => !text.includes('\0')),
    { minLength: 1 },
  );
  fuzz('give back what was encoded, in any order', values, (texts) => {
    const fields = texts.map((text, at) => [`Parameters.member.${at + 1}.ParameterValue`, text]).toReversed();
    const { Parameters } = decode('CreateStack', `StackName=app&${new URLSearchParams(fields)}`);
    expect(Parameters.map(({ ParameterValue }) => ParameterValue)).toEqual(texts);
  });
});

fuzz(
  'Fn::Sub agrees with a plain regular expression',
  soup(['${', '${!', '}', '$', '{', '!', 'Name', '.']),
  (text) => {
    const expected = text.replace(/\$\{!|\$\{([^}]*)\}/g, (_, name) =>
      name === undefined ? '${' : `<${name.trim()}>`,
    );
    const pieces = parseSub(text).map((piece) => (typeof piece === 'string' ? piece : `<${piece.variable}>`));
    // The parser stops at a variable that is never closed, and leaves the rest as it is.
    if (!/\$\{(?!!)[^}]*$/.test(text)) expect(pieces.join('')).toBe(expected);
  },
);

const REFERENCE_WORDS =
  '{{resolve: {{resolve:ssm: {{resolve:secretsmanager: ssm-secure }} }} : : /name SecretString arn:aws:ssm:r:1:';

fuzz('dynamic references are refused, or split without loss', soup(REFERENCE_WORDS.split(' ')), (text) => {
  const pieces = unlessRefused(TemplateError, () => splitDynamicReferences(text)) ?? [text];
  expect(pieces.map((piece) => piece.text ?? piece).join('')).toBe(text);
});

describe('stack policies', () => {
  const Condition = { StringLike: { ResourceType: ['AWS::RDS::*'] } };
  const policy = mutated({
    Statement: [
      { Effect: 'Allow', Principal: '*', Action: 'Update:*', Resource: '*' },
      {
        Effect: 'Deny',
        Principal: '*',
        NotAction: ['Update:Modify'],
        Resource: ['LogicalResourceId/Db'],
        Condition,
      },
    ],
  }).map((document) => JSON.stringify(document) ?? '');

  fuzz('have a problem, or can be judged by', policy, (text) => {
    const parsed = parseStackPolicy(text);
    expect(parsed.problem).not.toBe('');
    if ('problem' in parsed) return;
    const denial = denialOf(parsed, 'Update:Delete', { logicalId: 'Db', type: 'AWS::RDS::DBInstance' });
    expect(denial ?? 'Action denied').toMatch(/^Action denied/);
    expect(logicalIdsIn(parsed).filter((name) => !text.includes(JSON.stringify(name).slice(1)))).toEqual([]);
  });

  const of = (characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 });
  fuzz(
    'match wildcards as a regular expression does',
    of(['a', 'b', '*', '?']),
    of(['a', 'b']),
    (pattern, text) => {
      const expression = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`);
      expect(matchesWildcards(pattern, text)).toBe(expression.test(text));
    },
  );
});

test('parameter files give text values, or an error that names the file', { timeout: Infinity }, () => {
  const file = join(temporaryFolder(), 'parameters');
  const forms = [
    [
      { ParameterKey: 'Size', ParameterValue: '1' },
      { ParameterKey: 'Name', UsePreviousValue: true },
    ],
    ['Size=1', 'ParameterKey=Name,ParameterValue=a'],
    { Parameters: { Size: 1, Zones: ['a', 'b'] } },
  ];
  const json = fc.oneof(...forms.map(mutated)).map((document) => JSON.stringify(document) ?? '');
  const yaml = soup([
    'parameters:',
    '\n  ',
    '\n- ',
    'Size: ',
    'K=V',
    '&a ',
    '*a',
    '!Ref ',
    '[',
    ']',
    '{',
    '"',
    '<<: ',
    '---',
  ]);
  const property = fc.property(fc.oneof(json, yaml, fc.uint8Array()), (content) => {
    writeFileSync(file, content);
    try {
      return [...readParametersFile(file)].flat().every((text) => typeof text === 'string');
    } catch (error) {
      return error.constructor === Error && error.message.includes(file);
    }
  });

  fc.assert(property, { seed, numRuns, includeErrorInReport: true });
});

describe('a TemplateURL', () => {
  const words =
    'https:// https://localhost/ https://b.s3.amazonaws.com/ s3. localhost .invalid :4566 @ / .. ?versionId= # %2F %';

  fuzz('names a whole address, or none', soup(words.split(' ')), (url) => {
    const address = objectNamedBy(url);
    if (address) expect([address.bucket, address.key]).not.toContain('');
  });

  const prefix = fc.constantFrom('http://127.0.0.1:4566/files', 'https://files.s3.eu-west-1.amazonaws.com');
  fuzz(
    'gives back any key as it was',
    prefix,
    soup(['/', '..', '?', '#', '+']).filter(Boolean),
    (base, key) => {
      const url = `${base}/${key.split('/').map(encodeURIComponent).join('/')}`;
      expect(objectNamedBy(url)).toEqual({ bucket: 'files', key });
    },
  );
});

fuzz(
  'chunked uploads are read or refused',
  soup(['0', '1', '2', 'ffffffff', '\r\n', '\r\n', ';chunk-signature=', 'a:b']),
  (text) => {
    const body = Buffer.from(text);
    let size = 0;
    unlessRefused(ApiError, () => readChunks(body, (data) => void (size += data.length)));
    expect(size).toBeLessThanOrEqual(body.length);
  },
);

const SIGNATURE_WORDS = [
  ' Credential=KEY/20260101/us-east-1/s3/aws4_request,',
  ' SignedHeaders=host',
  ' Signature=0',
  ...';__proto__ ;x-amz-date , / = Credential='.split(' '),
];

fuzz('no made-up signature passes', soup(SIGNATURE_WORDS), fc.boolean(), (rest, isS3) => {
  const headers = {
    host: 'localhost',
    'x-amz-date': '20260101T000000Z',
    authorization: `AWS4-HMAC-SHA256${rest}`,
  };
  const head = { method: 'GET', path: '/', query: new URLSearchParams(), headers, isS3 };
  const check = () =>
    signatureV4(head)
      .check('secret', Date.UTC(2026, 0, 1))
      .checkBody(Buffer.alloc(0));
  expect(check).toThrow(ApiError);
});

// No time is asserted. A parser that was quadratic would take hours over these, and so fail by the runner's limit.
describe('two megabytes of one repeated fragment', () => {
  const flood = (fragment) => fragment.repeat(2 ** 21 / fragment.length);

  test.each(['${', '${!', '${a}', '$', '{{resolve:', '{{resolve:ssm:a}}'])('%s in a string', (fragment) => {
    const text = flood(fragment);
    expect(parseSub(text).length).toBeLessThanOrEqual(text.length);
    expect(
      splitDynamicReferences(text)
        .map((piece) => piece.text ?? piece)
        .join('').length,
    ).toBe(text.length);
  });

  test.each(['&', 'a.', 'a=&', '=', 'Capabilities.member.1=CAPABILITY_IAM&'])(
    '%s in a Query body',
    (fragment) => {
      expect(decode('CreateStack', `StackName=app&${flood(fragment)}`).StackName).toBe('app');
    },
  );

  test('is refused where each dot would cost a table', () => {
    const fields = Array.from({ length: 90_000 }, (_, at) => `${at}${'.'.repeat(15)}=`);
    expect(() => decode('CreateStack', fields.join('&'))).toThrow('lists and structures at most');
  });
});
