import { Ajv, type ErrorObject, type Options } from 'ajv';
import type { Json, JsonObject } from '../../template/json.ts';
import { MatchingTime, matchWhole } from '../../template/pattern.ts';

const MOST_PROBLEMS = 10;
const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  validateFormats: false,
  logger: false,
  ownProperties: true,
};

/** Patterns are Java's, and a user's: they go through the matcher that is bounded in time. */
function boundedPatterns(): NonNullable<Options['code']>['regExp'] {
  const time = new MatchingTime();
  const compile = (pattern: string): { test(text: string): boolean; toString(): string } => ({
    // A pattern that only Java can read would otherwise refuse every value.
    test: (text) => ['yes', 'bad-pattern'].includes(matchWhole(`[^]*?(?:${pattern})[^]*`, text, time)),
    toString: () => pattern,
  });
  return Object.assign(compile, { code: 'bounded' });
}

/** It never quotes the value, which may be a secret. */
function sentenceFor({ instancePath, message, params }: ErrorObject): string {
  const { additionalProperty, allowedValues } = params as {
    additionalProperty?: string;
    allowedValues?: Json[];
  };
  if (additionalProperty !== undefined)
    return `#${instancePath}: extraneous key [${additionalProperty}] is not permitted`;
  return `#${instancePath}: ${message}${allowedValues ? ` ${JSON.stringify(allowedValues)}` : ''}`;
}

function sentencesFor(errors: readonly ErrorObject[] | null | undefined): string[] {
  return [...new Set(errors?.map(sentenceFor))].slice(0, MOST_PROBLEMS);
}

/** Where a value breaks a JSON schema of draft 7. */
export function problemsAgainst(schema: JsonObject, value: Json): string[] {
  const ajv = new Ajv({
    ...OPTIONS,
    meta: false,
    validateSchema: false,
    code: { regExp: boundedPatterns() },
  });
  try {
    const validate = ajv.compile(schema);
    return validate(value) ? [] : sentencesFor(validate.errors);
  } catch (error) {
    return [`The schema cannot be applied: ${(error as Error).message}`];
  }
}

let draft7: Ajv | undefined;

/** Where a schema is not a JSON schema of draft 7. */
export function problemsAsSchema(schema: JsonObject): string[] {
  draft7 ??= new Ajv(OPTIONS);
  const isValid = draft7.validate('http://json-schema.org/draft-07/schema', schema);
  return isValid ? [] : sentencesFor(draft7.errors);
}
