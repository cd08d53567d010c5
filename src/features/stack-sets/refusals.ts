import { ApiError } from '../../model/service.ts';

export function invalidOperation(message: string): ApiError {
  return new ApiError('InvalidOperationException', message);
}
