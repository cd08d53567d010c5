import type { TypeFacts } from '../../catalog/facts.ts';
import { validateProperties } from '../../catalog/schema/validate.ts';
import { retryOnConflict } from '../../model/conflict.ts';
import type { Failed, FailureCode } from '../../model/provider.ts';
import { ApiError } from '../../model/service.ts';
import type { JsonObject } from '../../template/json.ts';

/** For a resource that stands for this server's own requests: their refusal becomes its provider's failure. */
export async function failingIfRefused<T>(
  work: () => Promise<T>,
  codeFor: (refusal: ApiError) => FailureCode,
): Promise<T | Failed> {
  try {
    return await retryOnConflict(work);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { status: 'failed', code: codeFor(error), message: error.message };
  }
}

/** Undefined if the properties fit the type's schema. */
export function schemaFailure(facts: TypeFacts, properties: JsonObject): Failed | undefined {
  const problems = validateProperties(facts, properties).map(({ message }) => message);
  if (problems.length === 0) return undefined;
  const message = `Model validation failed (${problems.join('\n')})`;
  return { status: 'failed', code: 'InvalidRequest', message };
}
