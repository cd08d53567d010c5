import { describe, expect, test } from 'vitest';
import { parseDocument } from '../../src/template/document.ts';
import { expandModules } from '../../src/template/modules/expand.ts';
import { MODULE_KEY } from '../../src/template/modules/uses.ts';
import { readTemplate } from '../../src/template/read-template.ts';

const typeOf = (name) => `Acme::Test::${name}::MODULE`;
const use = (name, Properties = {}, attributes = {}) => ({ Type: typeOf(name), Properties, ...attributes });
const thing = (Properties = {}, attributes = {}) => ({ Type: 'AWS::SQS::Queue', Properties, ...attributes });
const ONE = { Resources: { Res: thing() } };

function expand(template, modules = { Aa: ONE }) {
  const fragments = new Map(Object.entries(modules).map(([name, fragment]) => [typeOf(name), fragment]));
  const document = expandModules(template, (type) => fragments.get(type));
  readTemplate(document);
  return document;
}

describe('parameters', () => {
  const valueOf = (definition, given, expression = { Ref: 'P' }) =>
    expand(
      {
        Parameters: { Text: { Type: 'String' }, Items: { Type: 'CommaDelimitedList' } },
        Conditions: { On: true },
        Resources: { Mod: use('Aa', given === undefined ? {} : { P: given }), Res: thing() },
      },
      {
        Aa: {
          Parameters: { P: definition },
          Resources: { Res: thing(), User: thing({ Value: expression }) },
        },
      },
    ).Resources.ModUser.Properties.Value;
  const NONE = { Ref: 'AWS::NoValue' };

  test.each([
    [{ Type: 'Number' }, 5, '5'],
    [{ Type: 'String', Default: 'd' }, undefined, 'd'],
    [{ Type: 'String', Default: 'd' }, { 'Fn::If': ['On', 'x', NONE] }, { 'Fn::If': ['On', 'x', 'd'] }],
    [{ Type: 'String', AllowedValues: ['a'] }, 'b', 'b'],
    [{ Type: 'String' }, { Ref: 'Res' }, { Ref: 'Res' }],
    [{ Type: 'CommaDelimitedList', Default: 'a, b' }, undefined, ['a', 'b']],
    [{ Type: 'CommaDelimitedList' }, { Ref: 'Items' }, { Ref: 'Items' }],
    [{ Type: 'CommaDelimitedList' }, { Ref: 'Text' }, { 'Fn::Split': [',', { Ref: 'Text' }] }],
    [{ Type: 'CommaDelimitedList' }, { Ref: 'Res' }, { 'Fn::Split': [',', { Ref: 'Res' }] }],
    [
      { Type: 'CommaDelimitedList' },
      { 'Fn::ImportValue': 'x' },
      { 'Fn::Split': [',', { 'Fn::ImportValue': 'x' }] },
    ],
    [{ Type: 'AWS::SSM::Parameter::Value<String>' }, '/name', '{{resolve:ssm:/name}}'],
  ])('%j given %j stands for %j', (definition, given, expected) => {
    expect(valueOf(definition, given)).toEqual(expected);
  });

  test.each([
    ['${P}-${!P}', '${x}', '${x}-${P}'],
    ['${P}-${Res.Arn}-${AWS::Region}', '${x}', { 'Fn::Sub': '${!x}-${ModRes.Arn}-${AWS::Region}' }],
    ['${P}-${Res}', { Ref: 'Res' }, { 'Fn::Sub': ['${P}-${ModRes}', { P: { Ref: 'Res' } }] }],
    [['${P}', { P: { Ref: 'Res' } }], 'shadowed', { 'Fn::Sub': ['${P}', { P: { Ref: 'ModRes' } }] }],
  ])('in the Fn::Sub %j, names keep to their own side', (argument, given, expected) => {
    expect(valueOf({ Type: 'String' }, given, { 'Fn::Sub': argument })).toEqual(expected);
  });

  test.each([
    [
      { Type: 'String' },
      undefined,
      'Parameters: [P] of module Mod (Acme::Test::Aa::MODULE) must have values',
    ],
    [{ Type: 'Number' }, 'many', 'must be of type Number'],
    [{ Type: 'String' }, ['a'], 'must be of type String'],
  ])('%j given %j is refused', (definition, given, message) => {
    expect(() => valueOf(definition, given)).toThrow(message);
  });
});

describe('an SSM parameter is refused where its reference would be taken for its value', () => {
  const stored = { P: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/stage' } };
  const Conditions = { Live: { 'Fn::Equals': [{ Ref: 'P' }, 'live'] } };
  const Bb = { ...ONE, Parameters: { P: { Type: 'String' } }, Conditions };

  test.each([
    ['Conditions', { ...ONE, Conditions }],
    ['Fn::Split', { Resources: { Res: thing({ Value: { 'Fn::Split': [',', { 'Fn::Sub': '${P}' }] } }) } }],
    ['Conditions', { Resources: { Inner: use('Bb', { P: { Ref: 'P' } }) } }],
  ])('in %s: case %#', (reader, fragment) => {
    const Aa = { ...fragment, Parameters: stored };
    expect(() => expand({ Resources: { Mod: use('Aa') } }, { Aa, Bb })).toThrow(`parameter P in ${reader}`);
  });
});

test('conditions, mappings and outputs take the id of the module, and its attributes reach every resource', () => {
  const fragment = parseDocument(`
Mappings: { Sizes: { small: { delay: 1 } } }
Conditions:
  Same: !Equals [a, a]
  Differs: !Not [!Condition Same]
Resources:
  Kept:
    Type: AWS::SQS::Queue
    Condition: Differs
    DeletionPolicy: Delete
    Properties: { DelaySeconds: !If [Same, !FindInMap [Sizes, small, delay], 0], Policy: { Condition: text } }
  Other: { Type: AWS::SQS::Queue, DependsOn: Kept }
Outputs:
  Arn: { Value: !GetAtt Other.Arn }
`);
  const attributes = { Condition: 'On', DependsOn: 'First', DeletionPolicy: 'Retain' };
  const { Conditions, Mappings, Resources, Outputs } = expand(
    { Conditions: { On: true }, Resources: { Mod: use('Aa', {}, attributes), First: thing() } },
    { Aa: fragment },
  );

  expect(Object.keys(Resources)).toEqual(['ModKept', 'ModOther', 'First']);
  expect(Object.keys(Mappings)).toEqual(['ModSizes']);
  expect(Conditions).toMatchObject({
    ModDiffers: { 'Fn::Not': [{ Condition: 'ModSame' }] },
    ModDiffersAndOn: { 'Fn::And': [{ Condition: 'On' }, { Condition: 'ModDiffers' }] },
  });
  expect(Resources.ModKept).toMatchObject({
    Condition: 'ModDiffersAndOn',
    DeletionPolicy: 'Delete',
    Properties: {
      DelaySeconds: {
        'Fn::If': [
          'ModSame',
          { 'Fn::FindInMap': ['ModSizes', 'small', expect.anything()] },
          expect.anything(),
        ],
      },
      Policy: { Condition: 'text' },
    },
  });
  expect(Resources.ModOther).toMatchObject({
    Condition: 'On',
    DeletionPolicy: 'Retain',
    DependsOn: ['ModKept', 'First'],
  });
  expect(Outputs).toEqual({ ModArn: { Value: { 'Fn::GetAtt': ['ModOther', 'Arn'] }, Condition: 'On' } });
});

describe('from outside', () => {
  const modules = {
    Aa: ONE,
    Bb: { Resources: { Inner: use('Aa'), Own: thing({ Value: { Ref: 'Inner.Res' } }) } },
  };
  const userWith = (Value, attributes) =>
    expand({ Resources: { Mod: use('Bb'), User: thing({ Value }, attributes) } }, modules).Resources.User;

  test.each([
    [{ Ref: 'Mod.Own' }, { Ref: 'ModOwn' }],
    [{ Ref: 'ModInnerRes' }, { Ref: 'ModInnerRes' }],
    [{ Ref: 'Mod.InnerRes' }, { Ref: 'ModInnerRes' }],
    [{ 'Fn::GetAtt': 'Mod.Inner.Res.Endpoint.Port' }, { 'Fn::GetAtt': ['ModInnerRes', 'Endpoint.Port'] }],
    [{ 'Fn::GetAtt': ['Mod', 'Own.Arn'] }, { 'Fn::GetAtt': ['ModOwn', 'Arn'] }],
    [{ 'Fn::GetAtt': ['Mod.Own', 'Arn'] }, { 'Fn::GetAtt': ['ModOwn', 'Arn'] }],
    [
      { 'Fn::Sub': '${Mod.Own} ${Mod.Own.Arn} ${!Mod.Own}' },
      { 'Fn::Sub': '${ModOwn} ${ModOwn.Arn} ${!Mod.Own}' },
    ],
  ])('%j is %j', (written, expected) => {
    expect(userWith(written).Properties.Value).toEqual(expected);
  });

  test.each([
    ['Mod', ['ModInnerRes', 'ModOwn']],
    ['Mod.Own', 'ModOwn'],
    [
      ['Mod.Inner', 'ModOwn'],
      ['ModInnerRes', 'ModOwn'],
    ],
  ])('DependsOn %j is %j', (DependsOn, expected) => {
    expect(userWith('x', { DependsOn }).DependsOn).toEqual(expected);
  });

  test.each([{ Ref: 'Mod' }, { Ref: 'Mod.Onw' }, { 'Fn::GetAtt': 'Mod.Arn' }])(
    '%j names no resource',
    (written) => {
      expect(() => userWith(written)).toThrow('is not a resource of module Mod');
    },
  );

  test('a nested resource says which modules it is in', () => {
    expect(
      expand({ Resources: { Mod: use('Bb') } }, modules).Resources.ModInnerRes.Metadata[MODULE_KEY],
    ).toEqual({
      TypeHierarchy: `${typeOf('Bb')}/${typeOf('Aa')}`,
      LogicalIdHierarchy: 'Mod/Inner',
    });
  });
});

const holding = (name) => ({ Resources: { Inner: use(name) } });
const many = (count, resource) => ({
  Resources: Object.fromEntries(Array.from({ length: count }, (_, at) => [`R${at}x`, resource])),
});

test.each([
  [
    { Mod: use('Aa'), ModRes: thing() },
    undefined,
    'Module Mod makes ModRes, which is already a name in Resources',
  ],
  [
    { Mod: use('Aa'), Mo: use('Bb') },
    { Aa: ONE, Bb: { Resources: { dRes: thing() } } },
    'Module Mo makes ModRes',
  ],
  [{ Mod: use('Aa', { Stray: 1 }) }, undefined, 'Parameters: [Stray] do not exist in module Mod'],
  [{ Mod: use('Aa', {}, { UpdatePolicy: {} }) }, undefined, 'cannot have an UpdatePolicy'],
  [
    { Mod: use('Aa', {}, { UpdateReplacePolicy: 'Snapshot' }) },
    undefined,
    'cannot have UpdateReplacePolicy: Snapshot',
  ],
  [{ Mod: use('Aa') }, { Aa: holding('Bb'), Bb: holding('Aa') }, 'Circular dependency between modules'],
  [
    { Mod: use('Aa') },
    { Aa: holding('Bb'), Bb: holding('Cc'), Cc: holding('Dd'), Dd: ONE },
    '3 levels deep at most',
  ],
  [
    { Mod: use('Aa'), ModOuter: thing() },
    { Aa: { Resources: { Inner: use('Bb'), Res: thing({ Value: { Ref: 'Outer' } }) } }, Bb: ONE },
    'In module Mod',
  ],
  [{ One: use('Aa'), Two: use('Aa') }, { Aa: many(251, thing()) }, 'Number of resources, 502'],
  [
    many(500, use('Aa')).Resources,
    { Aa: many(500, use('Bb')), Bb: many(500, thing()) },
    /1,000,000|Number of resources/,
  ],
])('what cannot be expanded is refused: case %#', (Resources, modules, message) => {
  expect(() => expand({ Resources }, modules)).toThrow(message);
});
