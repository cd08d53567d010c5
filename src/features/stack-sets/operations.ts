export {
  describeStackInstance,
  listStackInstanceResourceDrifts,
  listStackInstances,
} from './describe-instances.ts';
export {
  describeStackSetOperation,
  listStackSetOperationResults,
  listStackSetOperations,
} from './describe-operations.ts';
export { describeStackSet, listStackSetAutoDeploymentTargets, listStackSets } from './describe-sets.ts';
export { importStacksToStackSet } from './import.ts';
export {
  createStackInstances,
  deleteStackInstances,
  detectStackSetDrift,
  stopStackSetOperation,
  updateStackInstances,
} from './instances.ts';
export { createStackSet, deleteStackSet, updateStackSet } from './manage.ts';
export {
  activateOrganizationsAccess,
  deactivateOrganizationsAccess,
  describeOrganizationsAccess,
} from './organization.ts';
