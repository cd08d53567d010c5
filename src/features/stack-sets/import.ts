import type { ImportStacksToStackSetInput } from '@aws-sdk/client-cloudformation';
import type { Revision } from '../../model/revision.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import type { StackSet, Target } from '../../model/stack-set.ts';
import type { Stack } from '../../model/stack.ts';
import { placeKey } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { invalid, limitExceeded } from '../requests/refusals.ts';
import { enqueue, type Started } from './enqueue.ts';
import { idIn } from './find.ts';
import { checkRoom } from './instances.ts';
import { trustedOrganization } from './organization.ts';
import { invalidOperation } from './refusals.ts';
import { checkUnits, readList, withTargets } from './targets.ts';

const MOST_INLINE = 10;
const MOST_BY_URL = 200;
const AT_REST = /^(?:CREATE|UPDATE|IMPORT|UPDATE_ROLLBACK|IMPORT_ROLLBACK)_COMPLETE$/;

export interface Importable {
  readonly stack: Stack;
  readonly revision: Revision;
  readonly template: string;
}

/** A stack that a set could take over, whatever its template. */
export async function importableStack(
  { store, revisions }: Backend,
  set: Pick<StackSet, 'id'>,
  stackId: string,
): Promise<Importable> {
  const stack = await store.get('stacks', stackId);
  if (!stack || stack.status === 'DELETE_COMPLETE')
    throw new ApiError(
      'StackNotFoundException',
      `Stack ${stackId} not found`,
      404,
      'Name a stack by its ARN.',
    );
  const refuse = (why: string): ApiError =>
    invalidOperation(`Stack ${stackId} cannot be imported, because ${why}.`);
  if (!AT_REST.test(stack.status) || stack.revisionId === undefined)
    throw refuse(`it is in ${stack.status} state`);
  if (stack.parentId !== undefined) throw refuse('it is a nested stack');
  const [holder] = await store.find('stackInstances', { stackId });
  if (holder && holder.setId !== set.id) throw refuse(`it belongs to the StackSet ${holder.setId}`);
  const revision = await revisions.revision(stack.revisionId);
  if (revision.parameters.some(({ noEcho }) => noEcho)) throw refuse('it has NoEcho parameters');
  return { stack, revision, template: (await revisions.text(stack.revisionId)).original };
}

async function stackIdsIn(
  backend: Backend,
  set: StackSet,
  input: ImportStacksToStackSetInput,
): Promise<string[]> {
  const { StackIds: inline = [], StackIdsUrl: url } = input;
  const [hasInline, hasUrl] = [inline.length > 0, url !== undefined];
  if (hasInline === hasUrl) throw invalid('Specify either StackIds or StackIdsUrl.');
  const ids = url === undefined ? inline : await readList(backend, set, 'StackIdsUrl', url);
  if (ids.length > (url === undefined ? MOST_INLINE : MOST_BY_URL)) {
    const message = `One operation imports at most ${MOST_INLINE} stacks, or ${MOST_BY_URL} through StackIdsUrl.`;
    throw limitExceeded(message);
  }
  return [...new Set(ids)];
}

async function unitHolding(
  backend: Backend,
  set: StackSet,
  stack: Stack,
  units: readonly string[],
): Promise<string | undefined> {
  if (set.permissionModel === 'SELF_MANAGED') {
    if (units.length === 0) return undefined;
    throw invalid('OrganizationalUnitIds is valid only with the SERVICE_MANAGED permission model.');
  }
  const organization = await trustedOrganization(backend, set.place.account);
  checkUnits(organization, units);
  const member = organization.accounts.find(
    ({ id }) => id === stack.place.account && id !== set.place.account,
  );
  const unitId = member?.path.findLast((each) => units.includes(each));
  if (unitId !== undefined) return unitId;
  throw invalid(`The account of ${stack.id} is in none of the units that OrganizationalUnitIds names.`);
}

export function importStacksToStackSet(
  backend: Backend,
  input: ImportStacksToStackSetInput,
  caller: Caller,
): Promise<Started> {
  return enqueue(backend, input, caller, 'ImportStacksToStackSet', async (before) => {
    const targets = new Map<string, Target>();
    let set = before;
    for (const stackId of await stackIdsIn(backend, set, input)) {
      const { stack } = await importableStack(backend, set, stackId);
      const key = placeKey(stack.place);
      const instance = await backend.store.get('stackInstances', idIn(set.id, stack.place));
      if (targets.has(key) || (instance?.stackId ?? stackId) !== stackId)
        throw invalidOperation(
          `Stack ${stackId} cannot be imported: a StackSet has only one stack in ${key}.`,
        );
      const unitId = await unitHolding(backend, set, stack, input.OrganizationalUnitIds ?? []);
      targets.set(key, { ...stack.place, stackId, unitId });
      const OrganizationalUnitIds = unitId === undefined ? [] : [unitId];
      set = withTargets(set, { Regions: [stack.place.region], DeploymentTargets: { OrganizationalUnitIds } });
    }
    await checkRoom(backend, set, [...targets.values()]);
    return { kind: 'import', set, targets: [...targets.values()] };
  });
}
