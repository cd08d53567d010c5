/** What PostgreSQL needs beside the tables of format 2. */
export const FORMAT_2_POSTGRES = `
  -- These lookups lead a unique index, which has no \`seq\`. Without these, a page of one could walk its whole table.
  CREATE INDEX scans_by_place ON scans (place, seq);
  CREATE INDEX generated_templates_by_place ON generatedTemplates (place, seq);
  CREATE INDEX live_stack_sets_by_place ON stackSets (livePlace, seq);
  CREATE INDEX registrations_by_type ON typeRegistrations (typeArn, seq);
`;
