import type { CreateChangeSetInput, ResourceChange } from '@aws-sdk/client-cloudformation';
import type { ChangeSet, Forecast } from '../../model/change-set.ts';
import type { Deployment } from '../../model/revision.ts';
import type { Stack } from '../../model/stack.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import type { Sketch } from '../../template/blueprint.ts';
import { listed } from '../../template/diagnostic.ts';
import { isJsonObject, isScalar, own } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { inBatches } from '../requests/batches.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';
import type { Preview } from '../stacks/preview.ts';
import { knowingTypesOf } from '../templates/private-types.ts';
import { findNamesake, holderOf, type Physical } from './existing.ts';
import { candidatesOf, type Candidate } from './request.ts';

export interface Adoption extends Physical {
  readonly logicalId: string;
}

export interface Imports {
  readonly adoptions: readonly Adoption[];
  /** Why the change set fails. */
  readonly failure?: string;
}

async function findCandidates(
  { cloud }: Backend,
  { place }: Stack,
  candidates: readonly Candidate[],
): Promise<Imports> {
  const found = await inBatches(candidates, async ({ logicalId, type, identifier }) => {
    const answer = await cloud.provider.read({ place, type, identifier });
    if (answer.status === 'failed') return answer.message;
    return {
      logicalId,
      place,
      type,
      identifier: answer.result.identifier,
      physicalId: answer.result.physicalId,
    };
  });
  return {
    adoptions: found.filter((each) => typeof each !== 'string'),
    failure: found.find((each) => typeof each === 'string'),
  };
}

/** AWS imports only by a name that the template spells out, with no function. */
function hasLiteralName({ catalog }: Backend, { definition: { type, properties } }: Sketch): boolean {
  const { naming } = factsOf(catalog, type);
  return (
    livesInCloud(type) && !!naming && isJsonObject(properties) && isScalar(own(properties, naming.property))
  );
}

async function findNamesakes(backend: Backend, { place }: Stack, added: readonly Sketch[]): Promise<Imports> {
  const named = added.filter((sketch) => hasLiteralName(backend, sketch));
  const found = await inBatches(named, async (sketch) => {
    const live = await findNamesake(backend, place, sketch);
    const { logicalId, type } = sketch.definition;
    const { DeletionPolicy } = sketch.attributes;
    const isRetained = DeletionPolicy === 'Retain' || DeletionPolicy === 'RetainExceptOnCreate';
    return live
      ? [{ logicalId, place, type, identifier: live.identifier, physicalId: live.physicalId, isRetained }]
      : [];
  });
  const adoptions = found.flat();
  const unguarded = adoptions.filter(({ isRetained }) => !isRetained).map(({ logicalId }) => logicalId);
  if (unguarded.length === 0) return { adoptions };
  const failure = `CloudFormation is attempting to import some resources because they already exist in your account. The resources must have the DeletionPolicy attribute set to 'Retain' or 'RetainExceptOnCreate' in the template for successful import. The affected resources are ${listed(unguarded)}`;
  return { adoptions, failure };
}

/** A resource belongs to one stack at most, and to one logical id in it. */
export async function objectionToAdopting(
  backend: Backend,
  adoptions: readonly Adoption[],
): Promise<string | undefined> {
  const seen = new Set<string>();
  for (const adoption of adoptions) {
    const { type, identifier, physicalId } = adoption;
    const holder = await holderOf(backend, adoption);
    if (holder) return `${physicalId} already exists in stack ${holder.stackId}`;
    if (seen.has(`${type} ${identifier}`))
      return `${physicalId} cannot be imported under more than one logical id.`;
    seen.add(`${type} ${identifier}`);
  }
  return undefined;
}

/** The existing resources that a change set takes in: those that it lists, or those whose names are taken. */
export async function importsFor(
  ports: Backend,
  stack: Stack,
  after: Deployment,
  previewed: Preview,
  input: CreateChangeSetInput,
): Promise<Imports> {
  let imports: Imports = { adoptions: [] };
  if (after.revision.failure) return imports;
  const backend = await knowingTypesOf(ports, after.revision);
  if (input.ChangeSetType === 'IMPORT') {
    const candidates = await candidatesOf(backend, stack, after, previewed, input.ResourcesToImport ?? []);
    imports = await findCandidates(backend, stack, candidates);
  } else if (input.ImportExistingResources) {
    const sketches = [...after.blueprint.resources.values()];
    const added = sketches.filter(({ definition }) => !previewed.deployed.has(definition.logicalId));
    imports = await findNamesakes(backend, stack, added);
  }
  return { ...imports, failure: imports.failure ?? (await objectionToAdopting(backend, imports.adoptions)) };
}

/** The forecast with an `Import` in place of each `Add` that adopts. */
export function withImports(forecast: Forecast, adoptions: readonly Adoption[]): Forecast {
  const physicalIds = new Map(adoptions.map(({ logicalId, physicalId }) => [logicalId, physicalId]));
  const relabel = (change: ResourceChange): ResourceChange => {
    const PhysicalResourceId = physicalIds.get(change.LogicalResourceId ?? '');
    return PhysicalResourceId === undefined ? change : { ...change, Action: 'Import', PhysicalResourceId };
  };
  return {
    ...forecast,
    changes: forecast.changes.map(relabel),
    changesWithValues: forecast.changesWithValues.map(relabel),
  };
}

export function adoptionsOf({ forecast, adopt = {} }: ChangeSet, { place }: Stack): Adoption[] {
  return forecast.changes.flatMap((change) => {
    const {
      LogicalResourceId: logicalId = '',
      ResourceType: type = '',
      PhysicalResourceId: physicalId = '',
    } = change;
    const identifier = own(adopt, logicalId);
    return identifier === undefined ? [] : [{ logicalId, place, type, identifier, physicalId }];
  });
}
