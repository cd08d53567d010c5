import type { Violation } from '../../model/validator.ts';
import type { JsonObject } from '../../template/json.ts';
import { embeddedTransforms, readUses } from '../../template/transforms/declared.ts';
import type { Severity } from './finding.ts';

const SEVERITY: Record<Violation['severity'], Severity> = {
  FATAL: 'error',
  ERROR: 'error',
  WARN: 'warning',
  INFO: 'note',
  DEBUG: 'note',
};

/** A number written where text is wanted, or the reverse. CloudFormation converts it, and most templates do it. */
const HARMLESS_CONVERSION = 'W9003';

/** Whether a macro or an include that could not be run may yet mend what is wrong with a resource. */
export function mayBeMended(written: JsonObject, unexpanded: readonly string[], logicalId?: string): boolean {
  if (unexpanded.length === 0) return false;
  const wholeTemplate = readUses(written.Transform, ['Transform']);
  if (wholeTemplate.some(({ name }) => unexpanded.some((what) => what.endsWith(` ${name}`)))) return true;
  const embedded = embeddedTransforms(written);
  const keepsToAnother = ([section, name]: readonly (string | number)[]): boolean =>
    section === 'Resources' && name !== 'Fn::Transform' && name !== logicalId;
  return embedded.length === 0 || !embedded.every(({ path }) => keepsToAnother(path));
}

export function severityOf({ ruleId, severity }: Violation): Severity {
  return ruleId === HARMLESS_CONVERSION ? 'note' : SEVERITY[severity];
}
