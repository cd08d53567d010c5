import type { Stack } from '@aws-sdk/client-cloudformation';

/** Differs after every operation on the stack, whoever began it. */
export function stampOf({ LastUpdatedTime, LastOperations = [] }: Stack): string {
  return [LastUpdatedTime?.toISOString(), ...LastOperations.map(({ OperationId }) => OperationId)].join(' ');
}
