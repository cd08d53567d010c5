import { isScalar, memberAt, type Json } from '../../template/json.ts';
import type { LintFinding } from './finding.ts';

function namesAt(metadata: Json | undefined, ...keys: string[]): string[] {
  return [memberAt(metadata, ...keys)].flat().filter(isScalar).map(String);
}

/** AWS's validator gives cfn-lint's `E3002` the id `F3002` where the mistake is sure to fail a deployment. */
function inCfnLintTerms(id: string): string {
  return id.replace(/^F/, 'E');
}

/** Whether the `Metadata` of a template or a resource silences a finding, in our words or another tool's. */
export function isSilencedIn(owner: Json | undefined, { rule, source }: LintFinding): boolean {
  const metadata = memberAt(owner, 'Metadata');
  if (namesAt(metadata, 'formwork', 'ignore').includes(rule)) return true;
  if (source === 'guard')
    return ['guard', 'cfn-guard'].some((tool) => namesAt(metadata, tool, 'SuppressedRules').includes(rule));
  // cfn-lint takes the beginning of an id, so that `W` silences every warning.
  const beginnings = source === 'aws' ? namesAt(metadata, 'cfn-lint', 'config', 'ignore_checks') : [];
  return beginnings.some(
    (each) => each !== '' && (rule.startsWith(each) || inCfnLintTerms(rule).startsWith(each)),
  );
}

/** Each of `ignored` is `RULE` or `RULE:LogicalId`. */
export function isIgnored(ignored: readonly string[], { rule, source, logicalId }: LintFinding): boolean {
  const ids = source === 'aws' ? [rule, inCfnLintTerms(rule)] : [rule];
  return ids.some((id) => ignored.includes(id) || ignored.includes(`${id}:${logicalId}`));
}
