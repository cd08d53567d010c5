/** What PostgreSQL needs beside the tables of format 1. */
export const FORMAT_1_POSTGRES = `
  -- Names and aliases are unique together. A trigger that only looked would not see a transaction under way.
  CREATE TABLE stackNames (place TEXT COLLATE "C", name TEXT COLLATE "C", PRIMARY KEY (place, name));
  CREATE FUNCTION claim_stack_names() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    DELETE FROM stackNames WHERE place = OLD.livePlace AND name IN (OLD.liveName, OLD.alias);
    INSERT INTO stackNames SELECT NEW.livePlace, name FROM unnest(ARRAY[NEW.liveName, NEW.alias]) AS name
      WHERE NEW.livePlace IS NOT NULL AND name IS NOT NULL;
    RETURN NULL;
  END $$;
  CREATE TRIGGER names_come_and_go AFTER INSERT OR DELETE ON stacks
    FOR EACH ROW EXECUTE FUNCTION claim_stack_names();
  CREATE TRIGGER names_change AFTER UPDATE ON stacks FOR EACH ROW
    WHEN ((OLD.liveName, OLD.alias) IS DISTINCT FROM (NEW.liveName, NEW.alias))
    EXECUTE FUNCTION claim_stack_names();

  -- These lookups lead a unique index, which has no \`seq\`. Without these, a page of one could walk its whole table.
  CREATE INDEX operations_by_stack ON operations (stackId, seq);
  CREATE INDEX change_sets_by_stack ON changeSets (listedIn, seq);

  -- A space and a key may be too long for an index, so an item is found by a digest of the two.
  ALTER TABLE cloudItems DROP CONSTRAINT clouditems_pkey, ADD COLUMN path TEXT COLLATE "C" PRIMARY KEY;
  CREATE INDEX cloud_items_in_order ON cloudItems (left(space, 200), left(key, 400));
  -- Objects are read in pieces, and a compressed one would be unpacked from its start for each.
  ALTER TABLE cloudItems ALTER COLUMN bytes SET STORAGE EXTERNAL;

  CREATE FUNCTION expect_rows(touched BIGINT, expected INTEGER, code TEXT) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
  BEGIN
    IF touched <> expected THEN RAISE 'a row has changed' USING ERRCODE = code; END IF;
    RETURN true;
  END $$;

  -- Epochs and summonses are numbered from one sequence, so no number comes again when a row does.
  CREATE SEQUENCE work_numbers;
  CREATE TABLE work (
    id TEXT COLLATE "C" PRIMARY KEY, epoch BIGINT NOT NULL DEFAULT 0,
    summoned BIGINT NOT NULL DEFAULT 0, summonedAt TIMESTAMPTZ NOT NULL DEFAULT now(),
    dispatched BIGINT NOT NULL DEFAULT 0, answered BIGINT NOT NULL DEFAULT 0,
    -- As part of a key, the epoch can be locked while the rest of the row is written.
    UNIQUE (id, epoch)
  );
  CREATE INDEX undispatched_work ON work (summonedAt) WHERE summoned > dispatched;
`;
