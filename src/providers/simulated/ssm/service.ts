import type * as Ssm from '@aws-sdk/client-ssm';
import { retryOnConflict } from '../../../model/conflict.ts';
import { ApiError, type Service } from '../../../model/service.ts';
import { arnIn, type Place } from '../../../template/place.ts';
import { constraintError, inRange, required, unsupported } from '../input.ts';
import { keyInToken, pageOf, type Page } from '../paging.ts';
import { textOf, type Resource } from '../resource.ts';
import type { Resources } from '../resources.ts';
import { editTags, tagsIn, type WireTag } from '../tags.ts';
import { folderOf, matchingAll, underPath, type Test } from './filters.ts';
import {
  currentVersion,
  getParameter,
  PARAMETER,
  pathOf,
  readParameter,
  versionsOf,
  type ParameterVersion,
} from './parameters.ts';
import { ciphertextOf, putParameter } from './put.ts';

const MAX_NAMES = 10;

interface Paging {
  readonly MaxResults?: number;
  readonly NextToken?: string;
}

interface TagTarget {
  readonly ResourceType?: string;
  readonly ResourceId?: string;
}

const notFound = (): ApiError => new ApiError('ParameterNotFound', '');
const badToken = (): ApiError => new ApiError('InvalidNextToken', 'The specified token is not valid.');

function namesOf(input: { Names?: string[] }): string[] {
  const names = required(input, 'Names');
  if (names.length === 0) throw constraintError('Names', 'have length greater than or equal to 1');
  if (names.length > MAX_NAMES)
    throw constraintError('Names', `have length less than or equal to ${MAX_NAMES}`);
  return [...new Set(names)];
}

/** Splits `name:version`. */
function selectorIn(selection: string): { name: string; version?: string } {
  const [, name = selection, version] = /^(.*):(\d+)$/s.exec(selection) ?? [];
  return { name, version };
}

function summaryOf(place: Place, parameter: ParameterVersion): Ssm.Parameter {
  const { name, type, version, modifiedAt, settings } = parameter;
  const owner = name.startsWith('/aws/') ? { ...place, account: '' } : place;
  return {
    Name: name,
    Type: type,
    Version: version,
    LastModifiedDate: new Date(modifiedAt),
    ARN: arnIn(owner, 'ssm', `parameter${pathOf(name)}`),
    DataType: textOf(settings, 'DataType') ?? 'text',
  };
}

function shown(place: Place, parameter: ParameterVersion, decrypt = false): Ssm.Parameter {
  const { name, type, value, version } = parameter;
  const hidden = type === 'SecureString' && !decrypt;
  return { ...summaryOf(place, parameter), Value: hidden ? ciphertextOf(name, version) : value };
}

function settingsOf({ settings }: ParameterVersion): Ssm.ParameterMetadata {
  return {
    Description: textOf(settings, 'Description'),
    AllowedPattern: textOf(settings, 'AllowedPattern'),
    KeyId: textOf(settings, 'KeyId'),
    Tier: settings.Tier === 'Advanced' ? 'Advanced' : 'Standard',
    Policies: [],
  };
}

/** Parameter Store, over the `AWS::SSM::Parameter` resources. */
export function ssmService(resources: Resources): Service {
  /** Reads `name`, `name:version` or an ARN. */
  async function select(
    place: Place,
    selection: string,
    decrypt?: boolean,
  ): Promise<Ssm.Parameter | undefined> {
    const { name, version } = selectorIn(selection);
    const parameter = await readParameter(resources, place, name, version ? Number(version) : undefined);
    return parameter && { ...shown(place, parameter, decrypt), Selector: version && `:${version}` };
  }

  function search(
    place: Place,
    paging: Paging,
    most: number,
    keep: Test,
    prefix?: string,
  ): Promise<Page<Resource>> {
    const after = keyInToken(paging.NextToken, badToken);
    return pageOf(resources.list(place, PARAMETER, { prefix, after }), {
      limit: inRange('MaxResults', paging.MaxResults ?? 10, [1, most]),
      keyOf: ({ identifier }) => pathOf(identifier),
      keep,
    });
  }

  function remove(place: Place, name: string): Promise<boolean> {
    return retryOnConflict(async () => {
      const resource = await getParameter(resources, place, name);
      if (resource) await resources.delete(resource);
      return resource !== undefined;
    });
  }

  async function tagTarget(place: Place, input: TagTarget): Promise<Resource> {
    if (required(input, 'ResourceType') !== 'Parameter') throw unsupported(`Tagging a ${input.ResourceType}`);
    const resource = await getParameter(resources, place, required(input, 'ResourceId'));
    if (!resource) throw new ApiError('InvalidResourceId', '');
    return resource;
  }

  function retag(
    place: Place,
    input: TagTarget,
    edit: { add?: WireTag[]; remove?: string[] },
  ): Promise<object> {
    return retryOnConflict(async () => {
      const resource = await tagTarget(place, input);
      const properties = editTags(resource.properties, resources.factsOf(PARAMETER).tagging, edit);
      await resources.update(resource, { properties });
      return {};
    });
  }

  return {
    PutParameter: (input: Ssm.PutParameterRequest, place) => putParameter(resources, input, place),

    async GetParameter(input: Ssm.GetParameterRequest, place): Promise<Ssm.GetParameterResult> {
      const selection = required(input, 'Name');
      const parameter = await select(place, selection, input.WithDecryption);
      if (parameter) return { Parameter: parameter };
      const { name, version } = selectorIn(selection);
      if (!version || !(await getParameter(resources, place, name))) throw notFound();
      const message = `Systems Manager could not find version ${version} of ${name}. Verify the version and try again.`;
      throw new ApiError('ParameterVersionNotFound', message);
    },

    async GetParameters(input: Ssm.GetParametersRequest, place): Promise<Ssm.GetParametersResult> {
      const names = namesOf(input);
      const found = await Promise.all(names.map((name) => select(place, name, input.WithDecryption)));
      return {
        Parameters: found.filter((parameter) => parameter !== undefined),
        InvalidParameters: names.filter((_, at) => !found[at]),
      };
    },

    async GetParametersByPath(
      input: Ssm.GetParametersByPathRequest,
      place,
    ): Promise<Ssm.GetParametersByPathResult> {
      const folder = folderOf(required(input, 'Path'));
      if (folder.startsWith('/aws/')) throw unsupported('Listing public parameters');
      const tests = [underPath(folder, input.Recursive ?? false), matchingAll(input.ParameterFilters)];
      const { items, nextToken } = await search(
        place,
        input,
        10,
        (each) => tests.every((test) => test(each)),
        folder,
      );
      return {
        Parameters: items.map((each) => shown(place, currentVersion(each), input.WithDecryption)),
        NextToken: nextToken,
      };
    },

    async GetParameterHistory(
      input: Ssm.GetParameterHistoryRequest,
      place,
    ): Promise<Ssm.GetParameterHistoryResult> {
      const resource = await getParameter(resources, place, required(input, 'Name'));
      if (!resource) throw notFound();
      const after = Number(keyInToken(input.NextToken, badToken) ?? 0);
      const { items, nextToken } = await pageOf(versionsOf(resources, resource), {
        limit: inRange('MaxResults', input.MaxResults ?? 50, [1, 50]),
        keyOf: ({ version }) => String(version),
        keep: ({ version }) => version > after,
      });
      return {
        Parameters: items.map((each) => ({
          ...shown(place, each, input.WithDecryption),
          ...settingsOf(each),
          Labels: [],
        })),
        NextToken: nextToken,
      };
    },

    async DescribeParameters(
      input: Ssm.DescribeParametersRequest,
      place,
    ): Promise<Ssm.DescribeParametersResult> {
      const older = (input.Filters ?? []).map((filter) => ({
        ...filter,
        Option: filter.Key === 'Name' ? 'BeginsWith' : 'Equals',
      }));
      const { items, nextToken } = await search(
        place,
        input,
        50,
        matchingAll([...older, ...(input.ParameterFilters ?? [])]),
      );
      return {
        Parameters: items
          .map(currentVersion)
          .map((each) => ({ ...summaryOf(place, each), ...settingsOf(each) })),
        NextToken: nextToken,
      };
    },

    async DeleteParameter(input: Ssm.DeleteParameterRequest, place) {
      if (!(await remove(place, required(input, 'Name')))) throw notFound();
      return {};
    },

    async DeleteParameters(input: Ssm.DeleteParametersRequest, place): Promise<Ssm.DeleteParametersResult> {
      const names = namesOf(input);
      const removed = await Promise.all(names.map((name) => remove(place, name)));
      return {
        DeletedParameters: names.filter((_, at) => removed[at]),
        InvalidParameters: names.filter((_, at) => !removed[at]),
      };
    },

    AddTagsToResource: async (input: Ssm.AddTagsToResourceRequest, place) =>
      retag(place, input, { add: required(input, 'Tags') }),

    RemoveTagsFromResource: async (input: Ssm.RemoveTagsFromResourceRequest, place) =>
      retag(place, input, { remove: required(input, 'TagKeys') }),

    async ListTagsForResource(
      input: Ssm.ListTagsForResourceRequest,
      place,
    ): Promise<Ssm.ListTagsForResourceResult> {
      const { properties } = await tagTarget(place, input);
      return { TagList: tagsIn(properties, resources.factsOf(PARAMETER).tagging) };
    },
  };
}
