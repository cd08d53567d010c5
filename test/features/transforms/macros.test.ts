import { expect, test } from 'vitest';
import { CALLER, parametersOf, simulate } from '../../support/simulate.ts';
import { parameter, ref, template } from '../../support/templates.ts';

const ID = `${CALLER.account}::Edit`;
const MACRO = { Type: 'AWS::CloudFormation::Macro', Properties: { Name: 'Edit', FunctionName: 'editor' } };
const edited = template({ Note: parameter('text', '/note') }, { Transform: 'Edit' });

const succeed = ({ requestId }, fragment) => ({ result: { requestId, status: 'SUCCESS', fragment } });

/** A cloud with the macro `Edit`, whose function answers as `answer` says. */
async function withMacro(answer) {
  const requests = [];
  const invoke = async (_place, functionName, event) => {
    requests.push({ functionName, event });
    return answer(event);
  };
  const simulation = simulate({ parts: { functions: answer && { invoke } } });
  await simulation.deploy(template({ Macro: MACRO }), { StackName: 'macros' });
  const reasonFor = async (body) =>
    (await simulation.changeSet(body, { ChangeSetType: 'CREATE' })).StatusReason;
  return { ...simulation, requests, reasonFor };
}

test("a macro gets its siblings unevaluated, and its own and the template's parameters evaluated", async () => {
  const { deploy, requests, inventory } = await withMacro((event) =>
    succeed(event, { ...event.fragment, Value: event.params.Text }),
  );
  const Properties = { Name: '/note', Type: 'String', Value: ref('Stage') };
  const use = { Name: 'Edit', Parameters: { Text: { 'Fn::Sub': '${Stage} in ${AWS::StackName}' } } };
  const Parameters = { Stage: { Type: 'String' }, Zones: { Type: 'CommaDelimitedList', Default: 'a,b' } };

  await deploy(
    template(
      { Note: { Type: 'AWS::SSM::Parameter', Properties: { ...Properties, 'Fn::Transform': use } } },
      { Parameters },
    ),
    { Parameters: parametersOf({ Stage: 'prod' }) },
  );

  expect(requests).toEqual([
    {
      functionName: 'editor',
      event: {
        region: CALLER.region,
        accountId: CALLER.account,
        transformId: ID,
        requestId: expect.any(String),
        fragment: Properties,
        params: { Text: 'prod in app' },
        templateParameterValues: { Stage: 'prod', Zones: ['a', 'b'] },
      },
    },
  ]);
  expect((await inventory())['/note']).toMatchObject({ Value: 'prod in app' });
});

test('macros run from the deepest outwards, and then as they are listed', async () => {
  const { deploy, requests } = await withMacro((event) =>
    succeed(event, event.params.Step === 'value' ? 'made' : event.fragment),
  );
  const step = (Step) => ({ Name: 'Edit', Parameters: { Step } });

  const stack = await deploy({
    Transform: [step('top 1'), step('top 2')],
    Resources: {
      'Fn::Transform': [step('section 1'), step('section 2')],
      Note: parameter({ 'Fn::Transform': step('value') }),
    },
  });

  expect(stack.StackStatus).toBe('CREATE_COMPLETE');
  expect(requests.map(({ event }) => event.params.Step)).toEqual([
    'value',
    'section 1',
    'section 2',
    'top 1',
    'top 2',
  ]);
  expect(requests.at(-1).event.fragment).toEqual(template({ Note: parameter('made') }));
});

test('a macro may add a parameter and a loop for the transform after it', async () => {
  const { deploy, physicalIds } = await withMacro((event) =>
    succeed(event, {
      Parameters: { Names: { Type: 'CommaDelimitedList', Default: 'A,B' } },
      Resources: {
        'Fn::ForEach::Notes': ['Name', ref('Names'), { 'Note${Name}': parameter('text', '/${Name}') }],
      },
    }),
  );

  const stack = await deploy({ Transform: ['Edit', 'AWS::LanguageExtensions'], OwnSyntax: null });

  expect(Object.keys(await physicalIds())).toEqual(['NoteA', 'NoteB']);
  expect(stack.Parameters).toMatchObject([{ ParameterKey: 'Names', ParameterValue: 'A,B' }]);
});

const MALFORMED = `Received malformed response from transform ${ID}`;
const refuse = ({ requestId }, errorMessage?) => ({ result: { requestId, status: 'failed', errorMessage } });

test.each([
  [`Transform ${ID} failed with: no thanks`, (event) => refuse(event, 'no thanks')],
  [`Transform ${ID} failed without an error message.`, (event) => refuse(event)],
  [MALFORMED, () => ({ error: 'it threw' })],
  [MALFORMED, (event) => succeed({ requestId: 'another' }, event.fragment)],
  [MALFORMED, (event) => succeed(event, undefined)],
  ['Template format error: unsupported structure.', (event) => succeed(event, 'text')],
  [
    'not run recursively',
    (event) => succeed(event, { ...event.fragment, Metadata: { 'Fn::Transform': 'Edit' } }),
  ],
  ['100 levels deep', (event) => succeed(event, JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`))],
  ['--run-functions', undefined],
])('a change set fails with: %s', async (reason, answer) => {
  const { reasonFor } = await withMacro(answer);

  expect(await reasonFor(edited)).toContain(reason);
});

test('a macro is gone with its stack, and what AWS keeps to itself is not supported', async () => {
  const { destroy, reasonFor } = await withMacro((event) => succeed(event, event.fragment));
  await destroy({ StackName: 'macros' });

  expect(await reasonFor(edited)).toBe(`No transform named ${ID} found.`);
  expect(await reasonFor({ ...edited, Transform: 'AWS::SecretsManager-2024-09-16' })).toContain(
    'not supported',
  );
});
