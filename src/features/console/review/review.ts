import type { ChangeSetType } from '@aws-sdk/client-cloudformation';
import type { Finding } from '../../../model/finding.ts';
import type { Revision } from '../../../model/revision.ts';
import type { Caller } from '../../../model/service.ts';
import type { Plan } from '../../../plan/offline/plan.ts';
import { MASK } from '../../../template/evaluation.ts';
import { describeChangeSet } from '../../change-sets/describe.ts';
import { requireChangeSet } from '../../change-sets/find.ts';
import type { ConsoleBackend } from '../backend.ts';
import { requireText } from '../input.ts';
import { rowOf, type StackRow } from '../stack-list.ts';
import { planChangeSet } from './plan.ts';
import { partsOf, recordedChanges, type Difference, type RecordedChange } from './recorded.ts';

export interface ReviewView {
  readonly id: string;
  readonly name: string;
  readonly type: ChangeSetType;
  readonly description?: string;
  readonly createdAt: number;
  readonly stack: StackRow;
  readonly status: string;
  readonly statusReason?: string;
  readonly executionStatus: string;
  readonly operationId?: string;
  readonly revertsDrift: boolean;
  /** Set where the change set settles what a failure does, so that its execution may not. */
  readonly onStackFailure?: string;
  readonly disablesRollback: boolean;
  /** Present while it can be executed. After that, the stack is no longer the one that it was made for. */
  readonly plan?: Plan;
  readonly recorded: readonly RecordedChange[];
  readonly parameters: readonly Difference[];
  readonly findings: readonly Finding[];
}

function parameterDifferences(before: Revision, after: Revision): Difference[] {
  const keys = new Set([...before.parameters, ...after.parameters].map(({ key }) => key));
  return [...keys].flatMap((path) => {
    const sides = [before, after].map(({ parameters }) => parameters.find(({ key }) => key === path));
    const values = sides.map((side) => side?.resolvedValue ?? side?.value);
    if (values[0] === values[1]) return [];
    const isSecret = sides.some((side) => side?.noEcho);
    const [was, is] = values.map((value) => (isSecret && value !== undefined ? MASK : value));
    return { path, before: was, after: is };
  });
}

/** A nested stack's change set can be executed only with its root, so that is what is reviewed. */
export async function reviewChangeSet(
  backend: ConsoleBackend,
  input: { readonly id: string },
  caller: Caller,
): Promise<ReviewView> {
  const { revisions } = backend;
  const named = await requireChangeSet(backend, caller, { ChangeSetName: requireText(input.id, 'id') });
  const address = { ChangeSetName: named.changeSet.nested?.rootId ?? named.changeSet.id };
  const described = await describeChangeSet({ ...backend, describesWait: false }, address, caller);
  const { changeSet, stack } = await requireChangeSet(backend, caller, address);
  const { id, name, type, description, createdAt, operationId, onStackFailure } = changeSet;
  const parts = await partsOf(backend, changeSet);
  const isOpen = described.ExecutionStatus === 'AVAILABLE';
  const deployed = isOpen && stack.revisionId !== undefined && (await revisions.revision(stack.revisionId));
  return {
    id,
    name,
    type,
    description,
    createdAt,
    operationId,
    onStackFailure,
    stack: await rowOf(backend, stack),
    status: described.Status ?? '',
    statusReason: described.StatusReason,
    executionStatus: described.ExecutionStatus ?? '',
    revertsDrift: changeSet.reversal !== undefined,
    disablesRollback: changeSet.settings.disableRollback,
    plan: isOpen ? await planChangeSet(backend, stack, changeSet, parts) : undefined,
    recorded: recordedChanges(parts),
    parameters: deployed
      ? parameterDifferences(deployed, await revisions.revision(changeSet.revisionId))
      : [],
    findings: parts.flatMap(({ prefix, changeSet: { findings = [] } }) =>
      findings.map((finding) => ({ ...finding, logicalId: prefix + finding.logicalId })),
    ),
  };
}
