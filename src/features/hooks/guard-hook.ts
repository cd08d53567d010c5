import type { HookAnnotation, HookInvocation, HookOutcome, HookResult } from '../../model/hook.ts';
import type { Violation } from '../../model/validator.ts';
import { parseDocument } from '../../template/document.ts';
import { memberAt, type JsonObject } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { readRuleFiles, withInputParameters } from './guard-sources.ts';
import { payloadOf } from './payload.ts';
import { partsOfMessage } from './rule-files.ts';

const MOST_ANNOTATIONS = 50;

function contextOf({ place, hook, target }: HookResult): JsonObject {
  return {
    // AWS's guide spells it one way in its syntax, and the other way in its examples.
    AWSAccountID: place.account,
    AwsAccountId: place.account,
    StackId: target.stackId ?? '',
    HookTypeName: hook.name,
    HookTypeVersion: hook.versionId,
    InvocationPoint: `${target.action}_PRE_PROVISION`,
    TargetName: target.type === 'STACK' ? target.logicalId : target.name,
    TargetType: target.type === 'CLOUD_CONTROL' ? 'RESOURCE' : target.type,
    TargetLogicalId: target.logicalId,
    ChangeSetId: target.changeSetId ?? '',
  };
}

async function inputOf(backend: Backend, { result, model }: HookInvocation): Promise<JsonObject> {
  const { target } = result;
  const HookContext = contextOf(result);
  if (model) {
    const entry = (Properties: JsonObject): JsonObject => ({
      [target.logicalId]: { Type: target.name, Properties },
    });
    return {
      HookContext,
      Resources: entry(model.properties ?? {}),
      Previous: model.previous ? entry(model.previous) : {},
    };
  }
  const { template, previousTemplate, changedResources } = await payloadOf(backend, target);
  return {
    Resources: {},
    ...(template !== undefined && parseDocument(template)),
    HookContext,
    Previous: previousTemplate === undefined ? {} : parseDocument(previousTemplate),
    ...(changedResources && { Changes: changedResources }),
  };
}

function annotationOf({ ruleId, message: text, entity }: Violation, { target }: HookResult): HookAnnotation {
  const { message, fix } = partsOfMessage(text);
  const subject = entity && entity.logicalId !== target.logicalId ? `${entity.logicalId}: ` : '';
  return { name: ruleId, status: 'FAILED', message: subject + message, remediation: fix };
}

function reasonFor(annotations: readonly HookAnnotation[]): string {
  if (annotations.length === 0) return 'Successful validation.';
  const names = [...new Set(annotations.map(({ name }) => name))].join(', ');
  const details = annotations.map(({ message, remediation }) =>
    remediation ? `${message} Fix: ${remediation}` : message,
  );
  return `Template failed validation, the following rule(s) failed: ${names}. ${[...new Set(details)].join(' ')}`;
}

/** Writes the report, and says where it is or why it is not. The verdict stands either way. */
async function logged(
  { cloud }: Backend,
  { id, place, hook, target }: HookResult,
  bucket: string,
  failures: readonly HookAnnotation[],
): Promise<string> {
  const key = `cfn-guard-validate-report/${target.name.replaceAll('::', '--')}/${id}.json`;
  const { type, action, name, logicalId, stackId } = target;
  const status = failures.length === 0 ? 'PASS' : 'FAIL';
  const report = { hook: hook.name, target: { type, action, name, logicalId, stackId }, status, failures };
  try {
    await cloud.writeObject(place, bucket, key, Buffer.from(JSON.stringify(report, undefined, 2)));
    return `The full report is at s3://${bucket}/${key}`;
  } catch (error) {
    return `The report could not be written to s3://${bucket}: ${(error as Error).message}`;
  }
}

export async function callGuardHook(backend: Backend, invocation: HookInvocation): Promise<HookOutcome> {
  const { cloud, validator } = backend;
  const { hook, result } = invocation;
  const properties = hook.settings.Properties;
  const rules = await readRuleFiles(cloud, result.place, memberAt(properties, 'ruleLocation'));
  const parameters = memberAt(properties, 'options', 'inputParams');
  const input = await withInputParameters(
    cloud,
    result.place,
    parameters,
    await inputOf(backend, invocation),
  );
  const validation = await validator.validate({ checks: 'guard', rules, text: JSON.stringify(input) });
  if ('error' in validation) {
    // A rule that is broken stays so, and each try at it takes seconds.
    const isFinal = rules.some(({ name }) => validation.error.includes(`'${name}'`));
    return { kind: 'error', reason: `The hook could not run. ${validation.error}`, isFinal };
  }

  const failures = validation.violations.map((violation) => annotationOf(violation, result));
  const bucket = memberAt(properties, 'logBucket');
  const note = typeof bucket === 'string' ? ` ${await logged(backend, result, bucket, failures)}` : '';
  const annotations = failures.slice(0, MOST_ANNOTATIONS);
  return {
    kind: failures.length === 0 ? 'passed' : 'objected',
    reason: reasonFor(annotations) + note,
    annotations,
  };
}
