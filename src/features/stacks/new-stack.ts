import { USER_INITIATED } from '../../engine/begin.ts';
import type { ApiError } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { arnIn, type Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';

const LONGEST_NAME = 128;

export function checkStackName(name: string): void {
  const broken = (constraint: string): ApiError =>
    invalid(
      `1 validation error detected: Value '${name}' at 'stackName' failed to satisfy constraint: ${constraint}`,
    );
  if (name.length > LONGEST_NAME)
    throw broken(`Member must have length less than or equal to ${LONGEST_NAME}`);
  if (!/^[a-zA-Z][-a-zA-Z0-9]*$/.test(name)) {
    throw broken('Member must satisfy regular expression pattern: [a-zA-Z][-a-zA-Z0-9]*');
  }
}

/** A stack that is not stored yet, and so is at version 0. */
export function newStack({ clock, entropy }: Backend, { account, region }: Place, name: string): Stack {
  checkStackName(name);
  const place = { account, region };
  return {
    id: arnIn(place, 'cloudformation', `stack/${name}/${entropy.uuid()}`),
    version: 0,
    name,
    place,
    status: 'REVIEW_IN_PROGRESS',
    statusReason: USER_INITIATED,
    createdAt: clock.now(),
    epoch: 0,
    outputs: [],
    exports: [],
    imports: [],
    settings: { capabilities: [], disableRollback: false },
    terminationProtection: false,
  };
}
