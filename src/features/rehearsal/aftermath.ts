import type { Event } from '../../model/event.ts';
import { STACK_TYPE, type Stack } from '../../model/stack.ts';
import { withoutSecrets } from '../../template/masking.ts';
import { unwrapped } from '../stacks/failures.ts';
import type { Irreversible, RehearsalOrphan } from './report.ts';
import type { Stage } from './stage.ts';

/** A status reason without the engine's wrapping, and without any `NoEcho` value. */
export function plainly({ store }: Stage, reason: string): string {
  const secrets = store
    .all('revisions')
    .flatMap(({ parameters }) => parameters.filter(({ noEcho }) => noEcho));
  return withoutSecrets(unwrapped(reason), secrets);
}

/** A nested stack that fails because of its resources only repeats what they say. */
function isCause({ status, type, reason = '', physicalId, stackId }: Event): boolean {
  const isEcho = type === STACK_TYPE && (physicalId === stackId || reason.startsWith('Embedded stack '));
  return /^(?:CREATE|UPDATE)_FAILED$/.test(status) && !isEcho && !/^Resource \w+ cancelled$/.test(reason);
}

/** Why an operation failed: the first resource that did, or else what its stack says. */
export function causeOfFailure(stage: Stage): string {
  const events = stage.store.all('events');
  const cause = events.find(isCause);
  if (cause) return `${stage.pathOf(cause.stackId, cause.logicalId)}: ${plainly(stage, cause.reason ?? '')}`;
  const finding = stage.store.all('operations').flatMap(({ findings = [] }) => findings)[0];
  if (finding) return `${finding.logicalId}: ${plainly(stage, finding.reason)}`;
  const turn = events.find(({ status, reason }) => /ROLLBACK_IN_PROGRESS|_FAILED/.test(status) && reason);
  return plainly(stage, turn?.reason ?? 'No reason was given.');
}

export interface Obstacle extends Irreversible {
  /** How `ResourcesToSkip` names it. */
  readonly skipAs: string;
}

/** The resources on which a stack's rollback has stopped. */
export async function obstaclesIn(stage: Stage, stack: Stack): Promise<Obstacle[]> {
  const { store } = stage;
  const operation = await store.get('operations', stack.lastOperation?.id ?? '');
  const obstacles: Obstacle[] = [];
  for (const { logicalId } of operation?.failures ?? []) {
    const [instance] = await store.find('instances', { stackId: stack.id, listedAs: logicalId });
    const child = await store.get('stacks', instance?.identity?.identifier ?? '');
    if (child?.status === 'UPDATE_ROLLBACK_FAILED') {
      obstacles.push(...(await obstaclesIn(stage, child)));
      continue;
    }
    obstacles.push({
      logicalId: stage.pathOf(stack.id, logicalId),
      type: instance?.type ?? '',
      kind: 'rollback-fails',
      certain: true,
      message: plainly(stage, instance?.statusReason ?? ''),
      skipAs: stack.parentId === undefined ? logicalId : `${stack.name}.${logicalId}`,
    });
  }
  return obstacles;
}

export function orphansIn(stage: Stage, after: RehearsalOrphan['after']): RehearsalOrphan[] {
  return stage.store.all('instances').flatMap(({ stackId, logicalId, type, release }) => {
    if (!release) return [];
    const cause = release.cause === 'abandoned' ? 'delete-failed' : release.cause;
    return [{ logicalId: stage.pathOf(stackId, logicalId), type, cause, after }];
  });
}
