import { GUARD_HOOK, LAMBDA_HOOK } from '../../model/hook.ts';
import { hookSettingsIn, type RegistryType } from '../../model/registry.ts';
import { isJsonList, isJsonObject, memberAt, type Json, type JsonObject } from '../../template/json.ts';

type Members = Readonly<Record<string, Json | undefined>>;

/** The public hook behind `AWS::CloudFormation::GuardHook` or `LambdaHook`. */
export function publicNameOf(resourceType: string): string {
  return resourceType.endsWith('::GuardHook') ? GUARD_HOOK : LAMBDA_HOOK;
}

function present(members: Members): JsonObject {
  return Object.fromEntries(
    Object.entries(members).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  );
}

function configuredLocation(location: Json): Json {
  if (isJsonList(location)) return location.map(configuredLocation);
  return present({ uri: memberAt(location, 'Uri'), versionId: memberAt(location, 'VersionId') });
}

function declaredLocation(location: Json): Json {
  if (isJsonList(location)) return location.map(declaredLocation);
  if (!isJsonObject(location)) return { Uri: location };
  return present({ Uri: location.uri, VersionId: location.versionId });
}

/** The type configuration that a hook's resource stands for. */
export function configurationFor(resourceType: string, properties: JsonObject): JsonObject {
  const { RuleLocation, LogBucket, LambdaFunction, TargetOperations, StackFilters, TargetFilters } =
    properties;
  const isGuard = publicNameOf(resourceType) === GUARD_HOOK;
  const inputs = memberAt(properties, 'Options', 'InputParams');
  const HookConfiguration = present({
    // The two types differ in their defaults.
    HookInvocationStatus: properties.HookStatus ?? (isGuard ? 'DISABLED' : 'ENABLED'),
    FailureMode: properties.FailureMode ?? 'WARN',
    TargetOperations,
    StackFilters,
    TargetFilters,
    Properties: present({
      LambdaFunction,
      ruleLocation: RuleLocation && configuredLocation(RuleLocation),
      logBucket: LogBucket,
      options: inputs && { inputParams: configuredLocation(inputs) },
    }),
  });
  return { CloudFormationConfiguration: { HookConfiguration } };
}

/** The reverse, so that a hook which is switched off by hand shows as drift. */
export function propertiesOf({ id, name, activation, configuration }: RegistryType): JsonObject {
  const settings = hookSettingsIn(configuration?.value) ?? {};
  const { FailureMode, TargetOperations, StackFilters, TargetFilters, Properties: own } = settings;
  const [rules, inputs] = [memberAt(own, 'ruleLocation'), memberAt(own, 'options', 'inputParams')];
  return present({
    HookArn: id,
    Alias: name,
    ExecutionRole: activation?.executionRoleArn,
    LoggingConfig: activation?.logging && present({ ...activation.logging }),
    HookStatus: settings.HookInvocationStatus ?? (settings.TargetStacks === 'ALL' ? 'ENABLED' : 'DISABLED'),
    FailureMode,
    TargetOperations,
    StackFilters,
    TargetFilters,
    LambdaFunction: memberAt(own, 'LambdaFunction'),
    RuleLocation: rules && declaredLocation(rules),
    LogBucket: memberAt(own, 'logBucket'),
    Options: inputs && { InputParams: declaredLocation(inputs) },
  });
}
