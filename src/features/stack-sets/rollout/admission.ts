import type { SetOperation, SetTask } from '../../../model/stack-set.ts';
import type { Advance } from '../../../runtime/jobs/advance.ts';
import { memberAt } from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';
import type { Backend } from '../../backend.ts';
import { ADMINISTRATION_ROLE, EXECUTION_ROLE, roleNameIn } from '../settings.ts';

const GATE = 'AWSCloudFormationStackSetAccountGate';

type Gate = NonNullable<SetTask['gate']>;

async function trusts({ cloud }: Backend, place: Place, role: string, principal: string): Promise<boolean> {
  const found = await cloud.provider.read({ place, type: 'AWS::IAM::Role', identifier: role });
  return (
    found.status === 'done' &&
    JSON.stringify(found.result.properties.AssumeRolePolicyDocument).includes(principal)
  );
}

/** Why the set's roles do not reach a place, if so. AWS's two default roles are taken to exist everywhere. */
export async function roleProblem(
  backend: Backend,
  operation: SetOperation,
  place: Place,
): Promise<string | undefined> {
  const { administrationRoleArn: arn, executionRoleName: execution } = operation;
  if (arn === undefined || execution === undefined) return undefined;
  const [administration, account = ''] = [roleNameIn(arn), arn.split(':')[4]];
  const home = { account, region: place.region };
  if (
    administration !== ADMINISTRATION_ROLE &&
    !(await trusts(backend, home, administration, 'cloudformation.'))
  )
    return `Account ${account} should have '${administration}' role with trust relationship to CloudFormation service.`;
  if (execution !== EXECUTION_ROLE && !(await trusts(backend, place, execution, account)))
    return `Account ${place.account} should have '${execution}' role with trust relationship to Role '${administration}'.`;
  return undefined;
}

/** Anything but `SUCCEEDED` keeps the set out. As on AWS, a gate that is absent or may not be called is skipped. */
export async function askGate(
  { cloud, functions, store }: Backend,
  place: Place,
  advance: Advance,
): Promise<Gate> {
  if (cloud.embedded) {
    const found = await cloud.provider.read({ place, type: 'AWS::Lambda::Function', identifier: GATE });
    if (found.status === 'failed') return { status: 'SKIPPED', reason: `Function not found: ${GATE}` };
  }
  if (!functions)
    return { status: 'SKIPPED', reason: `${GATE} is run only by a server with --run-functions.` };
  await store.synced();
  const answer = await advance.unlessStopped(functions.invoke(place, GATE, {}));
  if ('error' in answer) return { status: answer.isOutOfReach ? 'SKIPPED' : 'FAILED', reason: answer.error };
  if (memberAt(answer.result, 'Status') === 'SUCCEEDED') return { status: 'SUCCEEDED' };
  return { status: 'FAILED', reason: `${GATE} did not answer with the Status SUCCEEDED.` };
}
