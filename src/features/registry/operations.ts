export { activateType, deactivateType } from './activation.ts';
export { batchDescribeTypeConfigurations, setTypeConfiguration } from './configuration.ts';
export { describeType } from './describe.ts';
export { recordHandlerProgress } from './handler-progress.ts';
export { listTypes } from './list.ts';
export { describeTypeRegistration, listTypeRegistrations, registerType } from './register.ts';
export { deregisterType, listTypeVersions, setTypeDefaultVersion } from './versions.ts';
