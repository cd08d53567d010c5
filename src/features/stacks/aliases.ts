import type { RemoveAliasInput, SetAliasInput } from '@aws-sdk/client-cloudformation';
import { revised } from '../../model/row.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { put } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { invalid, limitExceeded } from '../requests/refusals.ts';
import { findStack, requireStack } from './find.ts';

export async function setAlias(backend: Backend, input: SetAliasInput, caller: Caller): Promise<object> {
  const alias = input.AliasName ?? '';
  if (!/^[a-zA-Z][-a-zA-Z0-9]{0,127}$/.test(alias)) {
    throw invalid('AliasName must begin with a letter, and have at most 128 letters, digits and hyphens.');
  }
  const stack = await requireStack(backend, caller, input.StackName, 'bracketed');
  if (stack.status === 'DELETE_COMPLETE') throw invalid(`Stack [${input.StackName}] does not exist`);
  if (stack.alias === alias) return {};
  if (stack.alias !== undefined) {
    const message = `Stack [${stack.name}] already has the alias [${stack.alias}]. Remove that first, with RemoveAlias.`;
    throw limitExceeded(message);
  }
  if (await findStack(backend, caller, alias)) {
    throw new ApiError('AlreadyExistsException', `A stack or an alias named [${alias}] already exists`);
  }
  await backend.store.commit([put('stacks', revised(stack, { alias }))]);
  return {};
}

export async function removeAlias(
  backend: Backend,
  input: RemoveAliasInput,
  caller: Caller,
): Promise<object> {
  const alias = input.AliasName ?? '';
  const stack = await findStack(backend, caller, alias);
  if (stack?.alias !== alias) throw invalid(`Alias [${alias}] does not exist`);
  await backend.store.commit([put('stacks', revised(stack, { alias: undefined }))]);
  return {};
}
