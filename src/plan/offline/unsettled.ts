import type { PlanUnknown } from './plan.ts';
import type { StackState } from './state.ts';

const AT_REST = /^(?:CREATE|UPDATE|IMPORT|UPDATE_ROLLBACK|IMPORT_ROLLBACK)_COMPLETE$/;

/**
 * Only a stack that has come to rest is sure to match its template. An update that failed without a rollback never
 * reached its cleanup, so the next one deletes what it dropped, though neither template names that.
 */
export function unsettledIn({ previous, parent, resources }: StackState): PlanUnknown[] {
  const deployed = previous?.source.deployed;
  if (!previous || !deployed || AT_REST.test(deployed.status)) return [];
  const { stackName, status, physicalIds } = deployed;
  const leftOver = [...physicalIds.keys()].filter(
    (logicalId) => !previous.resources.has(logicalId) && !resources.has(logicalId),
  );
  return [
    {
      logicalId: parent?.id,
      risk: 'disruptive',
      message: `The stack ${stackName} is ${status}, so its resources may not be as its template says.`,
    },
    ...leftOver.map((logicalId): PlanUnknown => ({
      logicalId: parent ? `${parent.id}/${logicalId}` : logicalId,
      risk: 'destructive',
      message: `An update that did not finish dropped ${logicalId} from the template. This one removes it, so data in it may be lost.`,
    })),
  ];
}
