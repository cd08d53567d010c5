export const FORMAT_2 = `
  CREATE TABLE types (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, enabledHookIn TEXT
  );
  CREATE INDEX types_by_place ON types (place);
  CREATE INDEX enabled_hooks_by_place ON types (enabledHookIn) WHERE enabledHookIn IS NOT NULL;

  CREATE TABLE typeVersions (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    typeArn TEXT NOT NULL
  );
  CREATE INDEX versions_by_type ON typeVersions (typeArn);

  CREATE TABLE typeCode (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE typeRegistrations (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, typeArn TEXT NOT NULL, clientToken TEXT
  );
  CREATE INDEX registrations_by_place ON typeRegistrations (place);
  CREATE UNIQUE INDEX registrations_by_token ON typeRegistrations (typeArn, clientToken);

  CREATE TABLE handledResources (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE handlerProgress (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE jobs (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    unfinished TEXT NOT NULL
  );

  CREATE TABLE notices (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    jobId TEXT NOT NULL
  );
  CREATE INDEX notices_by_job ON notices (jobId);

  CREATE TABLE driftWatches (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    status TEXT NOT NULL
  );
  CREATE INDEX drift_watches_by_status ON driftWatches (status);

  CREATE TABLE organizations (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE stackSets (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, livePlace TEXT, liveName TEXT, autoDeploysIn TEXT
  );
  CREATE UNIQUE INDEX stack_sets_by_name ON stackSets (livePlace, liveName);
  CREATE INDEX stack_sets_by_place ON stackSets (place);
  CREATE INDEX auto_deploying_sets ON stackSets (autoDeploysIn) WHERE autoDeploysIn IS NOT NULL;

  CREATE TABLE setDefinitions (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE stackInstances (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    setId TEXT NOT NULL, region TEXT NOT NULL, stackId TEXT
  );
  CREATE INDEX stack_instances_by_set ON stackInstances (setId);
  CREATE INDEX stack_instances_by_region ON stackInstances (setId, region);
  CREATE UNIQUE INDEX stack_instances_by_stack ON stackInstances (stackId) WHERE stackId IS NOT NULL;

  CREATE TABLE setOperations (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    setId TEXT NOT NULL, unfinishedIn TEXT
  );
  CREATE INDEX set_operations_by_set ON setOperations (setId);
  CREATE INDEX unfinished_set_operations ON setOperations (unfinishedIn) WHERE unfinishedIn IS NOT NULL;

  CREATE TABLE setSelections (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE setTasks (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    operation TEXT NOT NULL, pendingIn TEXT, runningIn TEXT, awaitedStack TEXT
  );
  CREATE INDEX set_tasks_by_operation ON setTasks (operation);
  CREATE INDEX pending_set_tasks ON setTasks (pendingIn) WHERE pendingIn IS NOT NULL;
  CREATE INDEX running_set_tasks ON setTasks (runningIn) WHERE runningIn IS NOT NULL;
  CREATE INDEX set_tasks_by_stack ON setTasks (awaitedStack) WHERE awaitedStack IS NOT NULL;

  CREATE TABLE importClaims (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE refactors (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL
  );
  CREATE INDEX refactors_by_place ON refactors (place);

  CREATE TABLE scans (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, token TEXT, runningIn TEXT
  );
  CREATE UNIQUE INDEX scans_by_token ON scans (place, token);
  CREATE UNIQUE INDEX running_scans ON scans (runningIn) WHERE runningIn IS NOT NULL;

  CREATE TABLE scannedResources (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    scanId TEXT NOT NULL
  );
  CREATE INDEX scanned_resources_by_scan ON scannedResources (scanId);

  CREATE TABLE generatedTemplates (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, name TEXT NOT NULL
  );
  CREATE UNIQUE INDEX generated_templates_by_name ON generatedTemplates (place, name);

  CREATE TABLE hookResults (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, typeArn TEXT NOT NULL, askedBy TEXT NOT NULL, listedTarget TEXT NOT NULL
  );
  CREATE INDEX hook_results_by_place ON hookResults (place);
  CREATE INDEX hook_results_by_type ON hookResults (typeArn);
  CREATE INDEX hook_results_by_asker ON hookResults (askedBy);
  CREATE INDEX hook_results_by_target ON hookResults (listedTarget);
`;
