import assert from 'node:assert';
import type { Instance } from '../../model/instance.ts';
import { customNameOf } from '../../plan/replacement.ts';
import type { Run } from '../run.ts';
import { newStep, stepOf } from './calls.ts';
import { stampFor, type Creation } from './create.ts';
import { fail, reasonFor, settle } from './settle.ts';

/** Takes an existing resource into the stack. It is read, to learn its attributes, and not changed. */
export function startImport(
  run: Run,
  { logicalId, type, declared }: Omit<Creation, 'verb'>,
  identifier: string,
): void {
  const instance = run.add({
    logicalId,
    type,
    // It has not been given the stack's tags, so the next update must.
    declared: { ...declared, stackTags: [] },
    listed: true,
    imported: true,
    status: 'IMPORT_IN_PROGRESS',
    step: newStep(run, { action: 'import', verb: 'IMPORT', identifier }),
    ...stampFor(run),
  });
  const report = { reason: 'Resource import started.', declaration: declared };
  callImport(run, run.report(instance, 'IMPORT_IN_PROGRESS', report));
}

export function callImport(run: Run, instance: Instance): void {
  const { place, type, declared: declaration } = instance;
  const step = stepOf(instance);
  assert(step.identifier !== undefined, 'an import step names what it adopts');
  run.journal.ask(
    'read',
    {
      place,
      type,
      identifier: step.identifier,
      declared: declaration.properties,
      roleArn: run.stack.settings.roleArn,
    },
    (answer) => {
      if (answer.status === 'failed') {
        return fail(run, instance, { verb: 'IMPORT', reason: reasonFor(answer, step), declaration });
      }
      const { properties, ...identity } = answer.result;
      const facts = run.facts(type);
      // Where the template gives no name, the one it has stands for the generated one, so that an update keeps it.
      const generatedName =
        customNameOf(facts, declaration.properties) === undefined
          ? customNameOf(facts, properties)
          : undefined;
      const adopted = settle(run, instance, { role: 'current', identity, generatedName });
      run.report(adopted, 'IMPORT_COMPLETE', { reason: 'Resource import completed.', declaration });
    },
  );
}
