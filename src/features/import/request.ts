import type { CreateChangeSetInput, ResourceToImport } from '@aws-sdk/client-cloudformation';
import type { Catalog } from '../../catalog/facts.ts';
import type { Deployment } from '../../model/revision.ts';
import type { Stack } from '../../model/stack.ts';
import { sameTags } from '../../plan/classify.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { sameOutputs } from '../../plan/forecast/stack-itself.ts';
import { listed } from '../../template/diagnostic.ts';
import { own } from '../../template/json.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import { livesInCloud } from '../stacks/lives-in-cloud.ts';
import type { Preview } from '../stacks/preview.ts';

/** A resource that a change set is asked to import. */
export interface Candidate {
  readonly logicalId: string;
  readonly type: string;
  readonly identifier: string;
}

export function checkImportOptions(input: CreateChangeSetInput): void {
  const { ChangeSetType, ResourcesToImport = [] } = input;
  if (ChangeSetType === 'IMPORT' && ResourcesToImport.length === 0) {
    throw invalid('Must Provide at least one resource to import', 'Name them in --resources-to-import.');
  }
  if (ChangeSetType !== 'IMPORT' && ResourcesToImport.length > 0) {
    throw invalid('ResourcesToImport can be specified only for a change set of type IMPORT.');
  }
}

function candidateFor(catalog: Catalog, { blueprint }: Deployment, asked: ResourceToImport): Candidate {
  const {
    LogicalResourceId: logicalId = '',
    ResourceType: type = '',
    ResourceIdentifier: parts = {},
  } = asked;
  const declaredType = blueprint.resources.get(logicalId)?.definition.type;
  if (declaredType === undefined) {
    throw invalid(
      `The logical resource ids [${logicalId}] provided in ResourceToImport do not exist in the template.`,
    );
  }
  if (declaredType !== type) {
    throw invalid(
      `Resource type of [${logicalId}] passed in ResourceToImport does not match with resource type defined in the template.`,
    );
  }
  const { identifiedBy } = factsOf(catalog, type);
  if (!livesInCloud(type) || identifiedBy.length === 0)
    throw invalid(`ResourceTypes [${type}] are not supported for Import`);
  if (Object.keys(parts).length !== identifiedBy.length || !identifiedBy.every((key) => own(parts, key))) {
    throw invalid(`Invalid resource identifier for resource type ${type}. Expected ${listed(identifiedBy)}`);
  }
  return { logicalId, type, identifier: identifiedBy.map((key) => own(parts, key)).join('|') };
}

function refuseAny(logicalIds: readonly string[], message: (list: string) => string): void {
  if (logicalIds.length > 0) throw invalid(message(listed(logicalIds)));
}

async function checkStackUnchanged({ revisions }: Backend, stack: Stack, after: Deployment): Promise<void> {
  const before = stack.revisionId === undefined ? undefined : await revisions.deployment(stack.revisionId);
  const edited = [
    ...(before && !sameOutputs(before, after) ? ['Outputs'] : []),
    ...(sameTags(before?.revision.tags ?? [], after.revision.tags) ? [] : ['Tags']),
  ];
  refuseAny(edited, (list) => `As part of the import operation, you cannot modify or add ${list}`);
}

/** What a change set of type `IMPORT` asks for, once it is clear that it asks for nothing else. */
export async function candidatesOf(
  backend: Backend,
  stack: Stack,
  after: Deployment,
  { forecast, deployed }: Preview,
  asked: readonly ResourceToImport[],
): Promise<Candidate[]> {
  const candidates = asked.map((each) => candidateFor(backend.catalog, after, each));
  const imported = candidates.map(({ logicalId }) => logicalId);
  const others = forecast.changes
    .map(({ LogicalResourceId = '' }) => LogicalResourceId)
    .filter((id) => !imported.includes(id));
  refuseAny(
    imported.filter((logicalId, at) => imported.indexOf(logicalId) !== at),
    (list) => `Resources ${list} are passed more than once in ResourceToImport.`,
  );
  refuseAny(
    imported.filter((logicalId) => deployed.has(logicalId)),
    (list) => `Resources ${list} passed in ResourceToImport are already in a stack and cannot be imported.`,
  );
  refuseAny(
    imported.filter(
      (logicalId) => after.blueprint.resources.get(logicalId)?.attributes.DeletionPolicy === undefined,
    ),
    (list) =>
      `The following resources to import ${list} must have DeletionPolicy attribute specified in the template.`,
  );
  refuseAny(
    others,
    (list) =>
      `You have modified resources ${list} in your template that are not being imported. Update, create or delete operations cannot be executed during import operations.`,
  );
  await checkStackUnchanged(backend, stack, after);
  return candidates;
}
