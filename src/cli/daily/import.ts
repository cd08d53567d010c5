import type { ResourceToImport } from '@aws-sdk/client-cloudformation';
import type { Side } from '../../plan/offline/inputs.ts';
import type { Client } from '../client/connect.ts';
import { findStack } from '../client/stacks.ts';
import type { Terminal } from '../output/terminal.ts';
import { execute, requestFor, submit, withdraw, type SubmissionOptions } from './change-set.ts';
import { conclude, type Outcome } from './outcome.ts';
import { failureLines } from './root-cause.ts';

/** Imports resources into a stack, which is made if need be. An import changes no resource, so nothing is asked. */
export async function importResources(
  client: Client,
  terminal: Terminal,
  options: SubmissionOptions,
  side: Side,
  ResourcesToImport: ResourceToImport[],
): Promise<Outcome> {
  const existing = await findStack(client, options.stack);
  const request = {
    ...(await requestFor(client, side, existing, options)),
    ChangeSetType: 'IMPORT',
    ResourcesToImport,
  } as const;
  const submitted = await submit(client, request, !existing);
  const { failures } = submitted;
  if (failures.length === 0)
    return conclude(client, await execute(client, submitted, terminal), 'IMPORT_COMPLETE', terminal);
  await withdraw(client, submitted);
  terminal.say(failureLines(failures, terminal.palette));
  return { result: 'failed', stackName: options.stack, failures };
}
