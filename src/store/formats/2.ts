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

  CREATE TABLE handlerProgress (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, body TEXT NOT NULL
  );
`;
