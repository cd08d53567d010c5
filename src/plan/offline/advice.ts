import { discardsOf } from '../../catalog/overlay/discards.ts';
import { canBeRefactored } from '../../catalog/unmovable.ts';
import { isOn } from '../../catalog/rules.ts';
import { isCustomResource } from '../../model/custom-resource.ts';
import type { Renames } from './renames.ts';
import type { ResourceState } from './resource-state.ts';
import { holdsData, isSealed, type Step } from './steps.ts';
import { editBetween } from './transition.ts';

/** The property that starts a new resource from a snapshot of the old one. */
const RESTORED_BY = new Map([
  ['AWS::RDS::DBInstance', 'DBSnapshotIdentifier'],
  ['AWS::RDS::DBCluster', 'SnapshotIdentifier'],
  ['AWS::DocDB::DBCluster', 'SnapshotIdentifier'],
  ['AWS::Neptune::DBCluster', 'SnapshotIdentifier'],
  ['AWS::Redshift::Cluster', 'SnapshotIdentifier'],
  ['AWS::ElastiCache::ReplicationGroup', 'SnapshotName'],
  ['AWS::ElastiCache::CacheCluster', 'SnapshotName'],
  ['AWS::EC2::Volume', 'SnapshotId'],
]);

/** The `UpdatePolicy` under which an edit to these properties needs no replacement. */
const SPARING_POLICIES = new Map([
  ['AWS::OpenSearchService::Domain EngineVersion', 'EnableVersionUpgrade'],
  ['AWS::Elasticsearch::Domain ElasticsearchVersion', 'EnableVersionUpgrade'],
  ['AWS::ElastiCache::ReplicationGroup NumNodeGroups', 'UseOnlineResharding'],
  ['AWS::ElastiCache::ReplicationGroup NodeGroupConfiguration', 'UseOnlineResharding'],
]);

export const REFACTOR =
  'Move it with a stack refactor first, using the mapping under Renames. Then nothing is made or deleted.';

function editedProperties({ transition }: ResourceState): string[] {
  return transition?.change.properties.map(({ name }) => name) ?? [];
}

function onReplacingData({ resource, disposal }: Step): string[] {
  const { definition, facts } = resource;
  const restoredBy = RESTORED_BY.get(definition.type);
  const sparing = editedProperties(resource).flatMap(
    (name) => SPARING_POLICIES.get(`${definition.type} ${name}`) ?? [],
  );
  const advice = sparing
    .slice(0, 1)
    .map((policy) => `To change it in place, add UpdatePolicy: {${policy}: true}.`);
  if (restoredBy === undefined)
    advice.push(
      'The new one starts empty. Add it under a new logical id, copy the data, then remove the old one.',
    );
  else if (!editedProperties(resource).includes(restoredBy))
    advice.push(
      `The new one starts empty. To carry the data over, take a snapshot and name it in ${restoredBy}.`,
    );
  if (disposal === 'Delete' && !facts?.deletesFirst) {
    const policy = facts?.takesSnapshots ? 'Snapshot or Retain' : 'Retain';
    advice.push(
      `To keep the old data, add UpdateReplacePolicy: ${policy}. DeletionPolicy does not cover a replacement.`,
    );
  }
  return advice;
}

function onDeleting({ definition: { type }, properties, facts }: ResourceState): string[] {
  if (!facts) return ['Formwork does not know this type. Check whether it holds data.'];
  if (type === 'AWS::EC2::Instance')
    return ['Volumes marked DeleteOnTermination, as the root is by default, go with the instance.'];
  const blocksWhileFull =
    type === 'AWS::S3::Bucket' ||
    (type === 'AWS::ECR::Repository' && isOn(properties.EmptyOnDelete) === 'no');
  return blocksWhileFull ? ['Unless it is empty, the delete fails and leaves it outside the stack.'] : [];
}

function onModifying(resource: ResourceState): string[] {
  const { definition, facts, previous } = resource;
  if (!previous || editedProperties(resource).length === 0 || isSealed(resource)) return [];
  if (!facts) return ['Formwork does not know this type. The edit may replace it.'];
  return discardsOf(definition.type, editBetween(previous, resource));
}

/** An edit hides a rename, and the new resource would then stand empty in the old one's place. */
function onLettingGo({ definition: { type } }: ResourceState, { addedTypes }: Renames): string[] {
  if (!addedTypes.has(type)) return [];
  return [
    `A new ${type} starts empty. If it is this one renamed, refactor the stack first and edit it afterwards.`,
  ];
}

/** The ways out of a step's danger, and what else its reader should know. */
export function adviceOn(step: Step, renames: Renames): string[] {
  const { action, resource, leaving, disposal } = step;
  if (!leaving) return action === 'modify' ? onModifying(resource) : [];
  if (renames.pairs.has(leaving) && canBeRefactored(leaving.definition.type)) return [REFACTOR];
  if (action === 'replace' && isCustomResource(resource.definition.type))
    return [
      'Its own code decides what an update does. If that answers with a new id, the old resource is deleted.',
    ];
  const deleting = disposal === 'Retain' ? [] : onDeleting(leaving);
  if (!holdsData(leaving)) return deleting;
  if (action === 'replace') return [...onReplacingData(step), ...deleting];
  if (disposal === 'Retain') return onLettingGo(leaving, renames);
  return ['To keep it, deploy DeletionPolicy: Retain first, and remove it in a later update.', ...deleting];
}
