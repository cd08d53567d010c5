import { ApiError } from '../../model/service.ts';
import { TemplateError } from '../../template/diagnostic.ts';
import { adviceOn } from '../../template/document.ts';

export function invalid(message: string, advice?: string): ApiError {
  return new ApiError('ValidationError', message, 400, advice);
}

export function limitExceeded(message: string): ApiError {
  return new ApiError('LimitExceededException', message);
}

/** Runs `work`, and turns a mistake in the template `source` into AWS's refusal, with its line where that fits. */
export async function explainingTemplate<T>(source: string, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const { message, exact } = error.diagnostic;
    const advice = adviceOn(error.diagnostic, source);
    throw exact || advice === '' ? invalid(message, advice) : invalid(`${message} ${advice}`);
  }
}
