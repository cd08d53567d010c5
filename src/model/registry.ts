import { isJsonObject, memberAt, type JsonObject } from '../template/json.ts';
import { arnIn, type Place } from '../template/place.ts';
import type { Row } from './row.ts';

export type TypeKind = 'RESOURCE' | 'MODULE' | 'HOOK';

export interface Logging {
  readonly LogRoleArn?: string;
  readonly LogGroupName?: string;
}

/** How a public extension was switched on in one place. */
export interface Activation {
  /** The public name, such as `AWS::Hooks::GuardHook`. The row's own name may be an alias. */
  readonly originalName: string;
  readonly autoUpdate: boolean;
  readonly executionRoleArn?: string;
  readonly logging?: Logging;
  /** The token of the step that made it, so that a create which was cut off knows its own work. */
  readonly token?: string;
}

export interface TypeConfiguration {
  readonly alias: string;
  /** Dynamic references are still text. */
  readonly value: JsonObject;
  readonly updatedAt: number;
}

/** An extension that is registered or activated in one place. Its id is its ARN. */
export interface RegistryType extends Row {
  readonly place: Place;
  readonly kind: TypeKind;
  readonly name: string;
  /** A deregistered type keeps its row and its versions, since stacks may still hold resources of it. */
  readonly deprecated: boolean;
  /** An activated type has no versions of its own, and always says `00000001`. */
  readonly defaultVersionId: string;
  /** How many versions there have been. A number is never used twice. */
  readonly versionCount: number;
  readonly activation?: Activation;
  readonly configuration?: TypeConfiguration;
  readonly createdAt: number;
}

/** How a version's handlers are started, from its package's `.rpdk-config`. */
export interface HandlerSettings {
  readonly runtime: string;
  readonly entrypoint: string;
}

/** One registered version. Its id is its ARN, and nothing in it but `deprecated` ever changes. */
export interface TypeVersion extends Row {
  readonly typeArn: string;
  readonly name: string;
  readonly versionId: string;
  readonly deprecated: boolean;
  readonly schema: JsonObject;
  /** A module's template fragment. */
  readonly fragment?: JsonObject;
  /** Absent where the package has no code. */
  readonly handlers?: HandlerSettings;
  readonly executionRoleArn?: string;
  readonly logging?: Logging;
  readonly createdAt: number;
}

/** The code of a version that Formwork can run, under the same id. It is kept apart for its bulk. */
export interface TypeCode extends Row {
  /** A zip file, in base 64. */
  readonly archive: string;
}

/** One call of `RegisterType`. Its id is the registration token. */
export interface TypeRegistration extends Row {
  readonly place: Place;
  readonly kind: TypeKind;
  readonly typeArn: string;
  readonly clientToken?: string;
  readonly packageUrl: string;
  /** Present if it succeeded. */
  readonly versionArn?: string;
  /** Present if it failed. */
  readonly failure?: string;
}

/** A handler's work that is under way. Its id is the bearer token, by which `RecordHandlerProgress` finds it. */
export interface HandlerProgress extends Row {
  readonly place: Place;
  readonly status: 'PENDING' | 'IN_PROGRESS' | 'SUCCESS' | 'FAILED';
  readonly message?: string;
  readonly errorCode?: string;
  readonly resourceModel?: JsonObject;
}

/** Says that a type's own handlers, not the simulated cloud, have a resource. Its id is the type's ARN and the identifier. */
export type HandledResource = Row;

const REGISTRY_RESOURCE =
  /^AWS::CloudFormation::(?:(?:Resource|Module|Hook)(?:Default)?Version|TypeActivation|HookTypeConfig)$/;

/** Whether resources of this type are rows of the registry. */
export function isRegistryResource(type: string): boolean {
  return REGISTRY_RESOURCE.test(type);
}

/** What a plan needs of some private types: fragments by the names of their modules, and resource schemas. */
export interface Definitions {
  readonly modules: Readonly<Record<string, JsonObject>>;
  readonly schemas: readonly JsonObject[];
}

export function typeArnOf(place: Place, kind: TypeKind, name: string): string {
  return arnIn(place, 'cloudformation', `type/${kind.toLowerCase()}/${name.replaceAll('::', '-')}`);
}

export function defaultVersionArnOf({ id, defaultVersionId }: RegistryType): string {
  return `${id}/${defaultVersionId}`;
}

/** What a hook's configuration has under `CloudFormationConfiguration.HookConfiguration`. */
export function hookSettingsIn(configuration: JsonObject | undefined): JsonObject | undefined {
  const settings = memberAt(configuration, 'CloudFormationConfiguration', 'HookConfiguration');
  return isJsonObject(settings) ? settings : undefined;
}

/** `TargetStacks` is the older way to say it. */
export function isEnabledHook({ kind, deprecated, configuration }: RegistryType): boolean {
  const settings = kind === 'HOOK' && !deprecated ? hookSettingsIn(configuration?.value) : undefined;
  if (!settings) return false;
  const { HookInvocationStatus: status, TargetStacks: stacks } = settings;
  return status === undefined ? stacks === 'ALL' : status === 'ENABLED';
}
