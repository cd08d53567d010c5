import type { ActivateTypeInput, DescribeTypeOutput, LoggingConfig } from '@aws-sdk/client-cloudformation';
import { textIn } from '../../../catalog/schema/text.ts';
import { typeArnOf, type TypeKind } from '../../../model/registry.ts';
import { revised } from '../../../model/row.ts';
import { put } from '../../../model/store.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../template/json.ts';
import type { Place } from '../../../template/place.ts';
import { activate, deactivateType } from '../activation.ts';
import { batchDescribeTypeConfigurations, setTypeConfiguration } from '../configuration.ts';
import { describeType } from '../describe.ts';
import { liveType, nameIn } from '../find.ts';
import { refused, typeNotFound } from '../refusals.ts';
import { describeTypeRegistration, registerType, type Registrar } from '../register.ts';
import { deregisterType, setTypeDefaultVersion } from '../versions.ts';

export type Model = Readonly<Record<string, Json | undefined>>;

export interface Edit {
  readonly place: Place;
  readonly properties: JsonObject;
  readonly token: string;
  /** Absent in a create. */
  readonly identifier?: string;
}

/** One of the resource types that stand for the registry's own operations. A refusal is an `ApiError`. */
export interface RegistryResource {
  /** Creates or updates it, and returns its identifier. */
  apply(registrar: Registrar, edit: Edit): Promise<string>;
  read(registrar: Registrar, place: Place, identifier: string): Promise<Model>;
  delete(registrar: Registrar, place: Place, identifier: string): Promise<unknown>;
}

function loggingIn({ LoggingConfig: logging }: JsonObject): LoggingConfig | undefined {
  return isJsonObject(logging)
    ? { LogRoleArn: textIn(logging.LogRoleArn), LogGroupName: textIn(logging.LogGroupName) }
    : undefined;
}

async function describeLive(registrar: Registrar, place: Place, Arn: string): Promise<DescribeTypeOutput> {
  const described = await describeType(registrar, { Arn }, place);
  if (described.DeprecatedStatus === 'DEPRECATED') throw typeNotFound(Arn);
  return described;
}

function version(kind: TypeKind): RegistryResource {
  const [nameKey, packageKey] =
    kind === 'MODULE' ? ['ModuleName', 'ModulePackage'] : ['TypeName', 'SchemaHandlerPackage'];
  return {
    async apply(registrar, { place, properties, token, identifier }) {
      if (identifier !== undefined) return identifier;
      const input = {
        Type: kind,
        TypeName: textIn(properties[nameKey]),
        SchemaHandlerPackage: textIn(properties[packageKey]),
        ExecutionRoleArn: textIn(properties.ExecutionRoleArn),
        LoggingConfig: loggingIn(properties),
        ClientRequestToken: token,
      };
      const { RegistrationToken } = await registerType(registrar, input, place);
      const { TypeVersionArn, Description = '' } = await describeTypeRegistration(
        registrar,
        { RegistrationToken },
        place,
      );
      if (TypeVersionArn === undefined) throw refused(Description);
      return TypeVersionArn;
    },
    async read(registrar, place, Arn) {
      const found = await describeLive(registrar, place, Arn);
      const { TypeName, IsDefaultVersion, Visibility, ProvisioningType, ExecutionRoleArn } = found;
      const { Description = '', DocumentationUrl = '', Schema, TimeCreated } = found;
      const at = Arn.lastIndexOf('/');
      const common = { Arn, [nameKey]: TypeName, IsDefaultVersion, Visibility, VersionId: Arn.slice(at + 1) };
      if (kind === 'MODULE')
        return { ...common, Description, DocumentationUrl, Schema, TimeCreated: TimeCreated?.toISOString() };
      const LoggingConfig = found.LoggingConfig as Json | undefined;
      return { ...common, TypeArn: Arn.slice(0, at), ProvisioningType, ExecutionRoleArn, LoggingConfig };
    },
    async delete(registrar, place, Arn) {
      await describeLive(registrar, place, Arn);
      return deregisterType(registrar, { Arn }, place);
    },
  };
}

/** A module's is known by the ARN of the version, and the others by that of the type. */
function defaultVersion(kind: TypeKind): RegistryResource {
  const [arnKey, nameKey] = kind === 'MODULE' ? ['Arn', 'ModuleName'] : ['TypeVersionArn', 'TypeName'];
  return {
    async apply(registrar, { place, properties }) {
      const [Arn, TypeName, VersionId] = [arnKey, nameKey, 'VersionId'].map((key) => textIn(properties[key]));
      const address = { Arn, Type: kind, TypeName, VersionId };
      const named = nameIn(place, address);
      if (named.kind !== kind) throw refused(`${Arn} is not the ARN of a ${kind.toLowerCase()} version.`);
      await setTypeDefaultVersion(registrar, address, place);
      const typeArn = typeArnOf(place, kind, named.name);
      return kind === 'MODULE' ? `${typeArn}/${named.versionId}` : typeArn;
    },
    async read(registrar, place, Arn) {
      const {
        TypeName,
        DefaultVersionId,
        Arn: TypeVersionArn,
        IsDefaultVersion,
      } = await describeLive(registrar, place, Arn);
      if (!IsDefaultVersion) throw typeNotFound(Arn);
      return kind === 'MODULE' ? { Arn } : { Arn, TypeName, TypeVersionArn, VersionId: DefaultVersionId };
    },
    // A type always has a default, so there is nothing to undo.
    delete: async () => undefined,
  };
}

const activation: RegistryResource = {
  async apply(registrar, { place, properties, token, identifier }) {
    const texts = [
      'Type',
      'TypeName',
      'TypeNameAlias',
      'PublicTypeArn',
      'PublisherId',
      'ExecutionRoleArn',
      'MajorVersion',
    ];
    const input: ActivateTypeInput = {
      ...Object.fromEntries(texts.map((key) => [key, textIn(properties[key])])),
      AutoUpdate: textIn(properties.AutoUpdate) !== 'false',
      LoggingConfig: loggingIn(properties),
    };
    const name = input.TypeNameAlias ?? input.TypeName;
    if (identifier !== undefined && name !== undefined && typeArnOf(place, 'HOOK', name) !== identifier)
      throw refused(
        'The name of an activated type cannot be changed. Give the resource a new logical id instead.',
      );
    const isNew = identifier === undefined;
    const type = await activate(registrar, place, input, { token: isNew ? token : undefined });
    return type.id;
  },
  async read(registrar, place, Arn) {
    const { TypeName, OriginalTypeName, OriginalTypeArn, PublisherId } = await describeLive(
      registrar,
      place,
      Arn,
    );
    const TypeNameAlias = TypeName === OriginalTypeName ? undefined : TypeName;
    return { Arn, TypeName: OriginalTypeName, TypeNameAlias, PublicTypeArn: OriginalTypeArn, PublisherId };
  },
  delete: (registrar, place, Arn) => deactivateType(registrar, { Arn }, place),
};

const hookConfiguration: RegistryResource = {
  async apply(registrar, { place, properties, identifier }) {
    const [TypeArn, TypeName, Configuration] = ['TypeArn', 'TypeName', 'Configuration'].map((key) =>
      textIn(properties[key]),
    );
    const address = TypeArn === undefined ? { Type: 'HOOK' as const, TypeName } : { TypeArn };
    const { ConfigurationArn = '' } = await setTypeConfiguration(
      registrar,
      { ...address, Configuration },
      place,
    );
    if (identifier !== undefined && identifier !== ConfigurationArn)
      await this.delete(registrar, place, identifier);
    return ConfigurationArn;
  },
  async read(registrar, place, TypeConfigurationArn) {
    const input = { TypeConfigurationIdentifiers: [{ TypeConfigurationArn }] };
    const [found] = (await batchDescribeTypeConfigurations(registrar, input, place)).TypeConfigurations ?? [];
    if (!found) throw typeNotFound(TypeConfigurationArn);
    const { Arn, Alias, Configuration, TypeArn, TypeName } = found;
    return { ConfigurationArn: Arn, ConfigurationAlias: Alias, Configuration, TypeArn, TypeName };
  },
  async delete(registrar, place, identifier) {
    const { TypeArn } = await this.read(registrar, place, identifier);
    const type = await liveType(registrar.store, place, nameIn(place, { Arn: textIn(TypeArn) }));
    await registrar.store.commit([put('types', revised(type, { configuration: undefined }))]);
  },
};

export const REGISTRY_RESOURCES = new Map<string, RegistryResource>([
  ['AWS::CloudFormation::ResourceVersion', version('RESOURCE')],
  ['AWS::CloudFormation::ModuleVersion', version('MODULE')],
  ['AWS::CloudFormation::HookVersion', version('HOOK')],
  ['AWS::CloudFormation::ResourceDefaultVersion', defaultVersion('RESOURCE')],
  ['AWS::CloudFormation::ModuleDefaultVersion', defaultVersion('MODULE')],
  ['AWS::CloudFormation::HookDefaultVersion', defaultVersion('HOOK')],
  ['AWS::CloudFormation::TypeActivation', activation],
  ['AWS::CloudFormation::HookTypeConfig', hookConfiguration],
]);
