import { isJsonList, isJsonObject, memberAt, type Json, type JsonObject } from '../../../../template/json.ts';
import { errorName, unlessMissing, type Aws, type Input } from '../../aws.ts';
import type { Creation } from '../shape/definition.ts';
import { define } from '../shape/registry.ts';
import { generatedId } from '../shape/generated-id.ts';
import { documentIn, pick } from '../shape/values.ts';

const GRANTED = [
  'Action',
  'EventSourceToken',
  'FunctionName',
  'FunctionUrlAuthType',
  'InvokedViaFunctionUrl',
  'Principal',
  'PrincipalOrgID',
  'SourceAccount',
  'SourceArn',
] as const;

type Permission = Pick<Input<'lambda', 'AddPermission'>, (typeof GRANTED)[number]>;

function idOf(creation: Creation<Permission>): string {
  return `${creation.properties.FunctionName}|${generatedId(creation)}`;
}

/** A function that grants nothing has no policy at all. */
async function statementsOf(aws: Aws, FunctionName: string): Promise<JsonObject[]> {
  const reply = await unlessMissing(aws.lambda('GetPolicy', { FunctionName }));
  const statements = memberAt(documentIn(reply?.Policy), 'Statement');
  return isJsonList(statements) ? statements.filter(isJsonObject) : [];
}

function conditionOn({ Condition }: JsonObject, key: string): Json | undefined {
  const tests = Object.values(isJsonObject(Condition) ? Condition : {}).filter(isJsonObject);
  return tests.flatMap((test) => Object.entries(test)).find(([name]) => name.toLowerCase() === key)?.[1];
}

/** Lambda writes an account as the ARN of its root. */
function principalOf({ Principal }: JsonObject, declared: string | undefined): Json | undefined {
  const principal = isJsonObject(Principal) ? (Principal.Service ?? Principal.AWS) : Principal;
  if (typeof principal !== 'string' || principal === declared) return principal;
  return /^arn:[^:]+:iam::(\d{12}):root$/.exec(principal)?.[1] ?? principal;
}

/** An imported or listed permission may name its function in the other of the two ways that its template can. */
function functionNameOf(live: string, declared: string | undefined): string {
  if (declared === undefined) return live;
  return declared.endsWith(`:function:${live}`) || live.endsWith(`:function:${declared}`) ? declared : live;
}

export const permission = define<Permission>({
  applies: GRANTED,
  missing: ['ResourceNotFoundException'],
  recovery: { by: 'name', id: idOf },
  settings: [],

  passes(error) {
    // Two changes to one function's policy cannot run at once.
    if (errorName(error) === 'ResourceConflictException') return !/already exist/i.test(error.message);
    return /provided principal was invalid/i.test(error.message) && 'briefly';
  },

  async create(creation) {
    const grant = pick(creation.properties, GRANTED);
    await creation.aws.lambda('AddPermission', { ...grant, StatementId: generatedId(creation) });
    return idOf(creation);
  },

  async describe({ aws, id, declared }) {
    const [FunctionName = '', Id] = id.split('|');
    const statement = (await statementsOf(aws, FunctionName)).find(({ Sid }) => Sid === Id);
    if (!statement) return undefined;
    const viaUrl = conditionOn(statement, 'lambda:invokedviafunctionurl');
    return {
      physicalId: Id,
      attributes: { Id },
      properties: {
        FunctionName: functionNameOf(FunctionName, declared.FunctionName),
        Action: statement.Action,
        Principal: principalOf(statement, declared.Principal),
        EventSourceToken: conditionOn(statement, 'lambda:eventsourcetoken'),
        FunctionUrlAuthType: conditionOn(statement, 'lambda:functionurlauthtype'),
        InvokedViaFunctionUrl: viaUrl === 'true' || viaUrl === true,
        PrincipalOrgID: conditionOn(statement, 'aws:principalorgid'),
        SourceAccount: conditionOn(statement, 'aws:sourceaccount'),
        SourceArn: conditionOn(statement, 'aws:sourcearn'),
      },
    };
  },

  async delete({ aws, id }) {
    const [FunctionName, StatementId] = id.split('|');
    await aws.lambda('RemovePermission', { FunctionName, StatementId });
  },

  async list({ aws }, Marker) {
    const page = await aws.lambda('ListFunctions', { Marker });
    const ids = (page.Functions ?? []).map(async ({ FunctionName = '' }) =>
      (await statementsOf(aws, FunctionName)).map(({ Sid }) => `${FunctionName}|${Sid as string}`),
    );
    return { ids: (await Promise.all(ids)).flat(), nextToken: page.NextMarker };
  },
});
