export * from './describe-instances.ts';
export * from './describe-operations.ts';
export * from './describe-sets.ts';
export * from './import.ts';
export * from './instances.ts';
export * from './manage.ts';
export * from './organization.ts';
