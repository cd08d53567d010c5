import { isCustomResource } from '../../model/custom-resource.ts';
import { STACK_SET_TYPE } from '../../model/stack-set.ts';
import { STACK_TYPE } from '../../model/stack.ts';
import { BUILT_IN_TYPES } from '../../providers/built-in.ts';

/** Whether resources of a type are in the cloud, so that they can be read, checked for drift and imported. */
export function livesInCloud(type: string): boolean {
  return (
    type !== STACK_TYPE &&
    type !== STACK_SET_TYPE &&
    !isCustomResource(type) &&
    !BUILT_IN_TYPES.includes(type)
  );
}
