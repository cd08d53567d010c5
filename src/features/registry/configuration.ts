import type {
  BatchDescribeTypeConfigurationsError,
  BatchDescribeTypeConfigurationsInput,
  BatchDescribeTypeConfigurationsOutput,
  SetTypeConfigurationInput,
  SetTypeConfigurationOutput,
  TypeConfigurationDetails,
  TypeConfigurationIdentifier,
} from '@aws-sdk/client-cloudformation';
import { jsonIn } from '../../catalog/schema/text.ts';
import { hookSettingsIn, type RegistryType } from '../../model/registry.ts';
import { revised } from '../../model/row.ts';
import { ApiError } from '../../model/service.ts';
import { put, type Store } from '../../model/store.ts';
import { isJsonObject, type JsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import { liveType, nameIn, versionOf, type Registry } from './find.ts';
import { checkHookConfiguration, unsupportedIn } from './hook-configuration.ts';
import { problemsAgainst } from './json-schema.ts';
import { publicHookNamed } from './public-hooks.ts';
import { refused } from './refusals.ts';

const DEFAULT_ALIAS = 'default';

function configurationArnOf({ id }: RegistryType, alias: string): string {
  return `${id.replace(':type/', ':type-configuration/')}/${alias}`;
}

/** The schema of a type's configuration, with the definitions that it may refer to. */
export function configurationSchemaIn({
  typeConfiguration,
  definitions,
}: JsonObject): JsonObject | undefined {
  if (!isJsonObject(typeConfiguration)) return undefined;
  return definitions === undefined ? typeConfiguration : { definitions, ...typeConfiguration };
}

async function configurationSchemaOf(store: Store, type: RegistryType): Promise<JsonObject | undefined> {
  if (type.activation) return publicHookNamed(type.activation.originalName)?.properties;
  return configurationSchemaIn((await versionOf(store, type)).schema);
}

async function problemsWith(store: Store, type: RegistryType, value: JsonObject): Promise<string[]> {
  const schema = await configurationSchemaOf(store, type);
  if (type.kind !== 'HOOK') {
    if (!schema) throw refused(`${type.name} takes no configuration: its schema has no typeConfiguration.`);
    return problemsAgainst(schema, value);
  }
  const settings = hookSettingsIn(value);
  if (!settings) return ['#: required key [CloudFormationConfiguration.HookConfiguration] not found'];
  const inProperties = problemsAgainst(schema ?? {}, settings.Properties ?? {});
  return [
    ...checkHookConfiguration(type, settings),
    ...inProperties.map((problem) => problem.replace(/^#/, '#/Properties')),
  ];
}

/** The same row with a configuration that has passed its checks. It is not stored yet. */
export async function configured(
  { store, clock, cloud }: Registry,
  type: RegistryType,
  value: JsonObject,
  alias = DEFAULT_ALIAS,
): Promise<RegistryType> {
  if (type.kind === 'HOOK' && alias !== DEFAULT_ALIAS)
    throw refused(`A hook's ConfigurationAlias can only be ${DEFAULT_ALIAS}.`);
  const problems = await problemsWith(store, type, value);
  if (problems.length > 0) throw refused(`Model validation failed (${problems.join('\n')})`);
  const unsupported = type.kind === 'HOOK' ? unsupportedIn(type, hookSettingsIn(value), cloud) : undefined;
  if (unsupported) throw refused(unsupported);
  return { ...type, configuration: { alias, value, updatedAt: clock.now() } };
}

export async function setTypeConfiguration(
  registry: Registry,
  {
    TypeArn,
    Type,
    TypeName,
    Configuration = '',
    ConfigurationAlias: alias = DEFAULT_ALIAS,
  }: SetTypeConfigurationInput,
  place: Place,
): Promise<SetTypeConfigurationOutput> {
  const named = nameIn(place, { Arn: TypeArn, Type, TypeName });
  if (named.versionId !== undefined)
    throw refused('A configuration belongs to a type, not to a version. Leave the version off TypeArn.');
  const type = await liveType(registry.store, place, named);
  const value = jsonIn(Configuration);
  if (!isJsonObject(value)) throw refused('Configuration must be a JSON object.');
  await registry.store.commit([put('types', revised(await configured(registry, type, value, alias), {}))]);
  return { ConfigurationArn: configurationArnOf(type, alias) };
}

async function detailsOf(
  store: Store,
  place: Place,
  asked: TypeConfigurationIdentifier,
): Promise<TypeConfigurationDetails> {
  const [, head, tail, aliasInArn] =
    /^(.*):type-configuration\/(.+)\/(\w+)$/.exec(asked.TypeConfigurationArn ?? '') ?? [];
  const Arn = head === undefined ? asked.TypeArn : `${head}:type/${tail}`;
  const type = await liveType(store, place, nameIn(place, Arn === undefined ? asked : { Arn }));
  const { configuration } = type;
  const alias = aliasInArn ?? asked.TypeConfigurationAlias ?? configuration?.alias;
  if (!configuration || alias !== configuration.alias)
    throw new ApiError(
      'TypeConfigurationNotFoundException',
      `No such configuration is set for ${type.name}.`,
      404,
    );
  return {
    Arn: configurationArnOf(type, alias),
    Alias: alias,
    Configuration: JSON.stringify(configuration.value),
    LastUpdated: new Date(configuration.updatedAt),
    TypeArn: type.id,
    TypeName: type.name,
    IsDefaultConfiguration: true,
  };
}

export async function batchDescribeTypeConfigurations(
  { store }: Pick<Registry, 'store'>,
  { TypeConfigurationIdentifiers = [] }: BatchDescribeTypeConfigurationsInput,
  place: Place,
): Promise<BatchDescribeTypeConfigurationsOutput> {
  const TypeConfigurations: TypeConfigurationDetails[] = [];
  const Errors: BatchDescribeTypeConfigurationsError[] = [];
  for (const asked of TypeConfigurationIdentifiers) {
    try {
      TypeConfigurations.push(await detailsOf(store, place, asked));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      Errors.push({
        ErrorCode: String(error.status),
        ErrorMessage: error.message,
        TypeConfigurationIdentifier: asked,
      });
    }
  }
  return { TypeConfigurations, Errors, UnprocessedTypeConfigurations: [] };
}
