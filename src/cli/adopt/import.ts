import type { ResourceToImport } from '@aws-sdk/client-cloudformation';
import { sectionOf } from '../../features/generator/compose.ts';
import { documentOf } from '../../features/rehearsal/local-templates.ts';
import type { Side } from '../../plan/offline/inputs.ts';
import { memberAt } from '../../template/json.ts';
import type { Client } from '../client/connect.ts';
import { findStack, listResources } from '../client/stacks.ts';
import { importResources } from '../daily/import.ts';
import { stateOf, type Outcome } from '../daily/outcome.ts';
import type { Terminal } from '../output/terminal.ts';
import { pathsFor } from './files.ts';
import type { AdoptOptions } from './options.ts';

/** The API's limit for one change set. */
const MOST_AT_ONCE = 200;

/** The template without the resources of later rounds. */
function without(side: Side, later: readonly ResourceToImport[]): Side {
  if (later.length === 0) return side;
  const document = documentOf(side.source);
  const left = new Set(later.map(({ LogicalResourceId }) => LogicalResourceId));
  const kept = Object.entries(sectionOf(document, 'Resources')).filter(([logicalId]) => !left.has(logicalId));
  const text = JSON.stringify({ ...document, Resources: Object.fromEntries(kept) });
  return { ...side, source: { ...side.source, text } };
}

/** Imports those that the stack does not have yet, in the template's order, so that it can be run again. */
export async function importAll(
  client: Client,
  terminal: Terminal,
  options: AdoptOptions,
  side: Side,
  resources: readonly ResourceToImport[],
): Promise<Outcome> {
  const existing = await findStack(client, options.stack);
  const held = new Set(
    (existing ? await listResources(client, options.stack) : []).map((each) => each.LogicalResourceId),
  );
  const remaining = Object.entries(sectionOf(documentOf(side.source), 'Resources'))
    .filter(([logicalId]) => !held.has(logicalId))
    .flatMap(([logicalId, body]) => {
      const found = resources.filter(({ LogicalResourceId }) => LogicalResourceId === logicalId);
      // A resource of the stack's own whose condition is false is not held either.
      if (found.length > 0 || memberAt(body, 'Condition') !== undefined) return found;
      throw new Error(
        `${logicalId} is in the template, but not in ${pathsFor(options).list}, and an import creates nothing. If you renamed it, rename it there too.`,
      );
    });
  if (remaining.length === 0 && existing) return { result: 'no-changes', ...stateOf(existing) };
  for (;;) {
    const round = remaining.splice(0, MOST_AT_ONCE);
    const outcome = await importResources(client, terminal, options, without(side, remaining), round);
    if (outcome.result !== 'succeeded' || remaining.length === 0) return outcome;
  }
}
