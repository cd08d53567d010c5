import { partsOfMessage } from '../../features/hooks/rule-files.ts';
import type { RuleFile, ValidationRequest, Validator, Violation } from '../../model/validator.ts';
import type { TemplateSource } from '../../plan/offline/inputs.ts';
import type { DataStore } from '../../plan/offline/protection.ts';
import { TemplateError, type Diagnostic, type Position } from '../../template/diagnostic.ts';
import { parseDocument } from '../../template/document.ts';
import { memberAt, type JsonObject, type Path } from '../../template/json.ts';
import { declaredAmong, expansionOf, type Expansion, type Setting } from './expansion.ts';
import type { LintFinding } from './finding.ts';
import { Origins, printed } from './positions.ts';
import { mayBeMended, severityOf } from './severity.ts';
import { isIgnored, isSilencedIn } from './silencing.ts';

const SERVERLESS_TYPES = 'AWS::Serverless::';
const UNKNOWN_ATTRIBUTE = 'E3001';

export interface Checks extends Setting {
  readonly validator: Validator;
  readonly rules: readonly RuleFile[];
  readonly schemas: readonly string[];
  /** As `--ignore` takes them. */
  readonly ignored: readonly string[];
}

export interface Checked {
  readonly finding: LintFinding;
  /** By `--ignore`, or by the template's own `Metadata`. */
  readonly isSilenced: boolean;
}

type Unplaced = Omit<LintFinding, 'file' | 'line' | 'column'> & {
  readonly path?: Path;
  readonly position?: Position;
};

function resourceOf({ entity }: Violation): string | undefined {
  return entity?.entityType === 'Resource' ? entity.logicalId : undefined;
}

async function violationsIn(
  file: string,
  { validator, rules, schemas }: Checks,
  request: Omit<ValidationRequest, 'rules'>,
): Promise<readonly Violation[]> {
  const validation = await validator.validate({ ...request, rules, schemas });
  if ('violations' in validation) return validation.violations;
  const isRuleAtFault = rules.some(({ name }) => validation.error.includes(`'${name}'`));
  throw new Error(isRuleAtFault ? validation.error : `${file}: ${validation.error}`);
}

async function awsFindings(
  { name, text }: TemplateSource,
  document: JsonObject,
  expansion: Expansion,
  checks: Checks,
): Promise<Unplaced[]> {
  const json = expansion.processed && printed(expansion.processed);
  const violations = await violationsIn(name, checks, {
    checks: 'built-in',
    text: json?.text ?? text,
    region: checks.place.isRegionAssumed ? undefined : checks.place.region,
    parameters: Object.fromEntries(declaredAmong(checks.parameters, document)),
  });
  return violations.map((violation) => {
    const { ruleId, message, suggestedFix, startLine: line = 1, startColumn = 1 } = violation;
    const [severity, logicalId] = [severityOf(violation), resourceOf(violation)];
    const isInDoubt = severity === 'error' && mayBeMended(document, expansion, ruleId, logicalId);
    return {
      rule: ruleId,
      source: 'aws',
      severity: isInDoubt ? 'warning' : severity,
      message,
      fix: suggestedFix,
      logicalId,
      ...(json ? { path: json.paths[line - 1] } : { position: { line, column: startColumn } }),
    };
  });
}

/** SAM drops an attribute that it does not know, such as a misspelt `DeletionPolicy`, and the stack deploys. */
async function droppedBySam(
  source: TemplateSource,
  document: JsonObject,
  checks: Checks,
): Promise<Unplaced[]> {
  if (!source.text.includes(SERVERLESS_TYPES)) return [];
  const isServerless = (logicalId = ''): boolean => {
    const type = memberAt(document, 'Resources', logicalId, 'Type');
    return typeof type === 'string' && type.startsWith(SERVERLESS_TYPES);
  };
  return (await awsFindings(source, document, { unexpanded: [], dataStores: [] }, checks))
    .filter(({ rule, logicalId }) => rule === UNKNOWN_ATTRIBUTE && isServerless(logicalId))
    .map((finding) => ({ ...finding, severity: 'warning', fix: 'SAM ignores it. Correct it, or move it.' }));
}

/** Guard is given the template as Formwork has parsed it, which is what a Guard Hook gives it. */
async function guardFindings(file: string, document: JsonObject, checks: Checks): Promise<Unplaced[]> {
  if (checks.rules.length === 0) return [];
  const { text, paths } = printed(document);
  return (await violationsIn(file, checks, { checks: 'guard', text })).map((violation) => ({
    rule: violation.ruleId,
    source: 'guard',
    severity: 'error',
    ...partsOfMessage(violation.message),
    logicalId: resourceOf(violation),
    path: paths[(violation.startLine ?? 1) - 1],
  }));
}

function exposureFindings({ logicalId, type, exposures }: DataStore): Unplaced[] {
  if (exposures.length === 0) return [];
  const names = exposures.map(({ attribute }) => attribute).join(' or ');
  return [
    {
      rule: 'unprotected-data',
      source: 'formwork',
      severity: 'warning',
      message: `This ${type} holds data, and has no ${names} that keeps it.`,
      fix: `Write ${exposures.map(({ attribute, suggestion }) => `${attribute}: ${suggestion}`).join(' and ')}.`,
      logicalId,
      path: ['Resources', logicalId],
    },
  ];
}

function mistakeFinding({ message, hint, path, position }: Diagnostic): Unplaced {
  const [section, name] = path ?? [];
  return {
    rule: 'invalid-template',
    source: 'formwork',
    severity: 'error',
    message: message.replace(/ \(line \d+, column \d+\)$/, ''),
    fix: hint,
    logicalId: section === 'Resources' && typeof name === 'string' ? name : undefined,
    path,
    position,
  };
}

/** AWS's validator has usually said the same, under a rule id that other tools know. It runs no transforms. */
function isSaidIn(aws: readonly Checked[], mistake: Diagnostic): boolean {
  if (mistake.code === 'transform-failed') return false;
  const about = mistakeFinding(mistake).logicalId;
  return aws.some(
    ({ finding: { severity, logicalId }, isSilenced }) =>
      !isSilenced && severity === 'error' && (about ?? logicalId) === logicalId,
  );
}

/** A team's rules cannot see what is not expanded, and that must not look like a pass. */
function unexpandedFinding(what: string, { rules }: Checks): Unplaced {
  const consequence =
    rules.length > 0 ? 'your rules were not applied to it' : 'errors that it may mend are shown as warnings';
  return {
    rule: 'not-expanded',
    source: 'formwork',
    severity: rules.length > 0 ? 'error' : 'warning',
    message: `What ${what} makes cannot be checked offline, so ${consequence}.`,
    path: ['Transform'],
  };
}

function parsed({ text }: TemplateSource): JsonObject | TemplateError {
  try {
    return parseDocument(text, 'expand');
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}

export async function checkTemplate(source: TemplateSource, checks: Checks): Promise<Checked[]> {
  const file = source.name;
  const document = parsed(source);
  if (document instanceof TemplateError) {
    const { path: _, position = { line: 1, column: 1 }, ...mistake } = mistakeFinding(document.diagnostic);
    return [{ finding: { ...mistake, file, ...position }, isSilenced: false }];
  }
  const expansion = await expansionOf(source, document, checks);
  const { processed = document, mistake, unexpanded, unmade = [] } = expansion;
  const origins = new Origins(source.text, document);
  const placed = ({ path = [], position = origins.positionOf(path), ...rest }: Unplaced): Checked => {
    const finding = { ...rest, file, line: position.line, column: position.column };
    const { logicalId: id } = finding;
    const resources =
      id === undefined ? [] : [memberAt(processed, 'Resources', id), origins.resourceBehind(id)];
    const isSilenced =
      isIgnored(checks.ignored, finding) ||
      [document, ...resources].some((owner) => isSilencedIn(owner, finding));
    return { finding, isSilenced };
  };

  const aws = (await awsFindings(source, document, expansion, checks)).map(placed);
  const others = [
    ...(expansion.processed ? await droppedBySam(source, document, checks) : []),
    ...(mistake && !isSaidIn(aws, mistake) ? [mistakeFinding(mistake)] : []),
    ...(await guardFindings(file, processed, checks)),
    ...[...unexpanded, ...unmade].map((what) => unexpandedFinding(what, checks)),
    ...expansion.dataStores.flatMap(exposureFindings),
  ];
  return [...aws, ...others.map(placed)];
}
