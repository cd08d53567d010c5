import type { Validation, ValidationRequest, Validator } from '../../model/validator.ts';
import type { ValidatorThread } from './thread.ts';

const STOPPING = 'The server is stopping.';

/** Costs nothing until it is first asked. The time limit is for one request, not for its wait in the queue. */
export function threadedValidator(timeLimitMs: number): Validator {
  let thread: ValidatorThread | undefined;
  let last: Promise<unknown> = Promise.resolve();
  let isClosed = false;

  const validateNow = async (request: ValidationRequest): Promise<Validation> => {
    const { ValidatorThread } = await import('./thread.ts');
    if (isClosed) return { error: STOPPING };
    if (!thread?.isUsable) thread = new ValidatorThread();
    return thread.validate(request, timeLimitMs);
  };

  return {
    validate(request) {
      const validation = last.then(() => validateNow(request));
      last = validation.catch(() => undefined);
      return validation;
    },

    async close() {
      isClosed = true;
      await thread?.close(STOPPING);
    },
  };
}
