import type { Violation } from '../../model/validator.ts';
import { memberAt, type JsonObject } from '../../template/json.ts';
import { isModuleType } from '../../template/modules/uses.ts';
import { embeddedTransforms, readUses } from '../../template/transforms/declared.ts';
import type { Expansion } from './expansion.ts';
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

/** The rules on a resource's own shape. `DependsOn` has one of their numbers, but is about other resources. */
const ABOUT_THE_RESOURCE_ALONE = /^[EF]3(?!005)/;

/** Whether a macro or an include that could not be run may yet mend what is wrong with a resource. */
function mayBeRewritten(written: JsonObject, unexpanded: readonly string[], logicalId?: string): boolean {
  if (unexpanded.length === 0) return false;
  const wholeTemplate = readUses(written.Transform, ['Transform']);
  if (wholeTemplate.some(({ name }) => unexpanded.some((what) => what.endsWith(` ${name}`)))) return true;
  const embedded = embeddedTransforms(written);
  const keepsToAnother = ([section, name]: readonly (string | number)[]): boolean =>
    section === 'Resources' && name !== 'Fn::Transform' && name !== logicalId;
  return embedded.length === 0 || !embedded.every(({ path }) => keepsToAnother(path));
}

/** What a module or a loop adds can mend a reference to it, but not another resource's properties. */
function mayBeSupplied(written: JsonObject, ruleId: string, logicalId?: string): boolean {
  if (!ABOUT_THE_RESOURCE_ALONE.test(ruleId) || logicalId === undefined) return true;
  const type = memberAt(written, 'Resources', logicalId, 'Type');
  return type === undefined || isModuleType(type);
}

/** Whether an error may be gone once all that could not be expanded has been. */
export function mayBeMended(
  written: JsonObject,
  { unexpanded, unmade = [] }: Expansion,
  ruleId: string,
  logicalId?: string,
): boolean {
  if (unmade.length > 0 && mayBeSupplied(written, ruleId, logicalId)) return true;
  return mayBeRewritten(written, unexpanded, logicalId);
}

export function severityOf({ ruleId, severity }: Violation): Severity {
  return ruleId === HARMLESS_CONVERSION ? 'note' : SEVERITY[severity];
}
