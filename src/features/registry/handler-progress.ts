import type { RecordHandlerProgressInput } from '@aws-sdk/client-cloudformation';
import { jsonIn } from '../../catalog/schema/text.ts';
import { revised } from '../../model/row.ts';
import { ApiError } from '../../model/service.ts';
import { placeKey, put } from '../../model/store.ts';
import { isJsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import { invalid } from '../requests/refusals.ts';
import type { Registry } from './find.ts';

/** A handler that has ended its work this way is not invoked again: the step takes its outcome from here. */
export async function recordHandlerProgress(
  { store }: Pick<Registry, 'store'>,
  input: RecordHandlerProgressInput,
  place: Place,
): Promise<object> {
  const {
    BearerToken = '',
    OperationStatus: status = 'IN_PROGRESS',
    CurrentOperationStatus,
    ResourceModel,
  } = input;
  const progress = await store.get('handlerProgress', BearerToken);
  if (!progress || placeKey(progress.place) !== placeKey(place))
    throw invalid('BearerToken does not belong to a handler that is under way.');
  if (CurrentOperationStatus !== undefined && CurrentOperationStatus !== progress.status)
    throw new ApiError(
      'ConditionalCheckFailed',
      `The operation is ${progress.status}, not ${CurrentOperationStatus}.`,
    );
  const hasEnded = progress.status === 'SUCCESS' || progress.status === 'FAILED';
  if (hasEnded && status === progress.status) return {};
  if (hasEnded || status === 'PENDING')
    throw new ApiError(
      'InvalidStateTransition',
      `The operation cannot go from ${progress.status} to ${status}.`,
    );
  const resourceModel = ResourceModel === undefined ? (progress.resourceModel ?? {}) : jsonIn(ResourceModel);
  if (!isJsonObject(resourceModel)) throw invalid('ResourceModel must be a JSON object.');
  const changes = { status, resourceModel, message: input.StatusMessage, errorCode: input.ErrorCode };
  await store.commit([put('handlerProgress', revised(progress, changes))]);
  return {};
}
