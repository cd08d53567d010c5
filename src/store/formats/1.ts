export const FORMAT_1 = `
  CREATE TABLE stacks (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, livePlace TEXT, liveName TEXT, alias TEXT
  );
  CREATE UNIQUE INDEX stacks_by_name ON stacks (livePlace, liveName);
  CREATE INDEX stacks_by_place ON stacks (place);
  CREATE INDEX live_stacks_by_place ON stacks (livePlace);
  CREATE UNIQUE INDEX stacks_by_alias ON stacks (livePlace, alias) WHERE alias IS NOT NULL;

  CREATE TABLE revisions (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE templates (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  CREATE TABLE instances (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    stackId TEXT NOT NULL, listedAs TEXT, physicalId TEXT, orphanedIn TEXT
  );
  CREATE INDEX instances_by_stack ON instances (stackId);
  CREATE INDEX instances_by_physical_id ON instances (physicalId) WHERE physicalId IS NOT NULL;
  CREATE INDEX orphans_by_place ON instances (orphanedIn) WHERE orphanedIn IS NOT NULL;

  CREATE TABLE operations (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    stackId TEXT NOT NULL, token TEXT, unfinished TEXT
  );
  CREATE UNIQUE INDEX operations_by_token ON operations (stackId, token);
  CREATE INDEX unfinished_operations ON operations (unfinished) WHERE unfinished IS NOT NULL;

  CREATE TABLE messages (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    stackId TEXT NOT NULL
  );
  CREATE INDEX messages_by_stack ON messages (stackId);

  -- A row holds many events: see event-chunks.ts.
  CREATE TABLE events (seq INTEGER PRIMARY KEY, body TEXT NOT NULL, stackId TEXT NOT NULL);
  CREATE INDEX events_by_stack ON events (stackId);

  CREATE TABLE changeSets (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    listedIn TEXT, name TEXT NOT NULL, creationId TEXT
  );
  CREATE UNIQUE INDEX change_sets_by_name ON changeSets (listedIn, name);
  CREATE INDEX change_sets_by_creation ON changeSets (creationId);

  CREATE TABLE exports (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    place TEXT NOT NULL, stackId TEXT NOT NULL
  );
  CREATE INDEX exports_by_place ON exports (place);
  CREATE INDEX exports_by_stack ON exports (stackId);

  CREATE TABLE cloudItems (
    space TEXT NOT NULL, key TEXT NOT NULL, version INTEGER NOT NULL, value TEXT NOT NULL, bytes BLOB,
    PRIMARY KEY (space, key)
  );

  CREATE TABLE driftDetections (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    stackId TEXT NOT NULL
  );
  CREATE INDEX drift_detections_by_stack ON driftDetections (stackId);

  CREATE TABLE resourceDrifts (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL,
    stackId TEXT NOT NULL
  );
  CREATE INDEX resource_drifts_by_stack ON resourceDrifts (stackId);

  CREATE TABLE reclaims (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );

  -- Empty, but while a store that was full is tried for room.
  CREATE TABLE probes (id INTEGER PRIMARY KEY, filler BLOB);
  `;

export const FORMAT_1_SQLITE = `
  CREATE TRIGGER name_is_no_alias BEFORE INSERT ON stacks
    WHEN EXISTS (SELECT 1 FROM stacks WHERE livePlace = NEW.livePlace AND alias = NEW.liveName)
    BEGIN SELECT RAISE(ABORT, 'UNIQUE constraint failed: the name is an alias'); END;
  CREATE TRIGGER alias_is_no_name BEFORE UPDATE OF alias ON stacks
    WHEN NEW.alias IS NOT NULL AND EXISTS (SELECT 1 FROM stacks WHERE livePlace = NEW.livePlace AND liveName = NEW.alias)
    BEGIN SELECT RAISE(ABORT, 'UNIQUE constraint failed: the alias is a name'); END;
`;
