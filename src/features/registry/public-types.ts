import type { ProvisioningType, TypeSummary } from '@aws-sdk/client-cloudformation';
import { awsCatalog, awsTypeNames } from '../../catalog/catalog.ts';
import type { PropertyPath, TypeFacts } from '../../catalog/facts.ts';
import { shapeOf } from '../../catalog/schema/shape.ts';
import type { JsonObject } from '../../template/json.ts';
import { arnIn, type Place } from '../../template/place.ts';
import type { Named } from './find.ts';
import { PUBLIC_HOOKS, publicHookNamed, type PublicHook } from './public-hooks.ts';

/** Public hooks have this one version. */
export const PUBLIC_VERSION = '1.0.0';

/** A type that every account has. Its schema is read only when it is asked for. */
export interface PublicType {
  readonly summary: TypeSummary;
  provisioning(): ProvisioningType | undefined;
  schema(): JsonObject;
}

function publicArn({ region }: Place, path: string): string {
  return arnIn({ account: '', region }, 'cloudformation', `type/${path.replaceAll('::', '-')}`);
}

function pointersOf(paths: readonly PropertyPath[]): string[] {
  return paths.map((path) => `/properties/${path.join('/')}`);
}

/** The schema with the keywords put back that the catalogue keeps as facts. */
function schemaOf({ schema, replacing, mayReplace, deletesFirst, tagging }: TypeFacts): JsonObject {
  return {
    ...schema,
    ...(replacing.length > 0 && { createOnlyProperties: pointersOf(replacing) }),
    ...(mayReplace.length > 0 && { conditionalCreateOnlyProperties: pointersOf(mayReplace) }),
    ...(deletesFirst && { replacementStrategy: 'delete_then_create' }),
    ...(tagging && {
      tagging: {
        taggable: true,
        cloudFormationSystemTags: tagging.systemTags,
        tagProperty: `/properties/${tagging.property}`,
      },
    }),
  };
}

/** The catalogue does not know a type's handlers. One whose every property replaces it needs none to update. */
function provisioningOf({ schema, replacing, readOnly }: TypeFacts): ProvisioningType {
  const fixed = new Set([...replacing, ...readOnly].map((path) => path.join('/')));
  return shapeOf(schema).keys.every((name) => fixed.has(name)) ? 'IMMUTABLE' : 'FULLY_MUTABLE';
}

function resourceType(place: Place, name: string): PublicType {
  const facts = (): TypeFacts => awsCatalog(name) as TypeFacts;
  return {
    summary: {
      Type: 'RESOURCE',
      TypeName: name,
      TypeArn: publicArn(place, `resource/${name}`),
      Description: `Resource Type definition for ${name}`,
    },
    provisioning: () => provisioningOf(facts()),
    schema: () => schemaOf(facts()),
  };
}

function hookType(place: Place, { name, publisherId, description, properties }: PublicHook): PublicType {
  return {
    summary: {
      Type: 'HOOK',
      TypeName: name,
      TypeArn: publicArn(place, `hook/${publisherId}/${name}`),
      Description: description,
      PublisherId: publisherId,
      LatestPublicVersion: PUBLIC_VERSION,
    },
    provisioning: () => undefined,
    schema: () => ({ typeName: name, description, typeConfiguration: properties }),
  };
}

export function publicTypeNamed(
  place: Place,
  { kind, name, isForeign, isPublic }: Named,
): PublicType | undefined {
  if (isForeign || isPublic === false) return undefined;
  const hook = kind === 'HOOK' ? publicHookNamed(name) : undefined;
  if (hook) return hookType(place, hook);
  const isResource = kind === 'RESOURCE' && !name.startsWith('Custom::') && awsCatalog(name) !== undefined;
  return isResource ? resourceType(place, name) : undefined;
}

export function publicTypes(place: Place): PublicType[] {
  return [
    ...awsTypeNames().map((name) => resourceType(place, name)),
    ...PUBLIC_HOOKS.map((hook) => hookType(place, hook)),
  ];
}
