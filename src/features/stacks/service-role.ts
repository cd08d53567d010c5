import type { Cloud } from '../../model/cloud.ts';
import type { Stack } from '../../model/stack.ts';

/** The same surroundings, in which the cloud is read with the stack's service role if it has one. */
export function asServiceRole<Surroundings extends { readonly cloud: Cloud }>(
  surroundings: Surroundings,
  { settings: { roleArn } }: Pick<Stack, 'settings'>,
): Surroundings {
  const cloud = roleArn === undefined ? undefined : surroundings.cloud.asRole?.(roleArn);
  return cloud ? { ...surroundings, cloud } : surroundings;
}
