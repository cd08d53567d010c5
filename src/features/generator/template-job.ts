import type { GeneratedResource, GeneratedTemplate } from '../../model/generated-template.ts';
import { revised } from '../../model/row.ts';
import { put } from '../../model/store.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import type { Advance, Next } from '../../runtime/jobs/advance.ts';
import { parseDocument } from '../../template/document.ts';
import type { Backend } from '../backend.ts';
import { holderOf } from '../import/existing.ts';
import { inBatches } from '../requests/batches.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { compose, sectionOf, type Base } from './compose.ts';
import { suggestLogicalId, takeName } from './logical-ids.ts';
import { obstacleIn, readingOf } from './reading.ts';
import { isPending } from './template-records.ts';

const READ_AT_ONCE = 100;

async function readBase(backend: Backend, { stackId }: GeneratedTemplate): Promise<Base | undefined> {
  const stack = stackId === undefined ? undefined : await backend.store.get('stacks', stackId);
  if (stack?.revisionId === undefined || stack.status === 'DELETE_COMPLETE') return undefined;
  const { original, processed = original } = await backend.revisions.text(stack.revisionId);
  return {
    document: parseDocument(processed),
    instances: [...(await currentInstances(backend, stack)).values()],
  };
}

/** Gives the resource with what was found, and the logical id that would suit it. */
async function read(
  backend: Backend,
  { place }: GeneratedTemplate,
  resource: GeneratedResource,
): Promise<[GeneratedResource, string]> {
  const { type, identifier } = resource;
  const facts = factsOf(backend.catalog, type);
  const { provider } = backend.cloud;
  const full = await provider.read({ place, type, identifier, inFull: true });
  // A rare setting may take a call that the cloud lacks, or that the server's credentials may not make.
  const shortfall = full.status === 'failed' && full.code !== 'NotFound' ? full.message : undefined;
  const answer = shortfall === undefined ? full : await provider.read({ place, type, identifier });
  if (answer.status === 'failed')
    return [{ ...resource, failure: answer.message }, suggestLogicalId(facts, { properties: {} })];
  const live = answer.result;
  const holder = await holderOf(backend, { ...live, place, type });
  const failure = holder ? `It is already managed by the stack ${holder.stackId}.` : obstacleIn(facts, live);
  const outcome = failure === undefined ? { reading: readingOf(facts, live, shortfall) } : { failure };
  return [{ ...resource, ...outcome }, suggestLogicalId(facts, live)];
}

function namesIn(base: Base | undefined): string[] {
  return ['Resources', 'Parameters'].flatMap((name) => Object.keys(sectionOf(base?.document, name)));
}

function finished(backend: Backend, generated: GeneratedTemplate, base: Base | undefined): GeneratedTemplate {
  const resources = generated.resources.map((resource) => {
    const { type, identifier, logicalId = '' } = resource;
    if (!namesIn(base).includes(logicalId)) return resource;
    return {
      type,
      identifier,
      logicalId,
      failure: `The base stack already has the logical id ${logicalId}.`,
    };
  });
  const failed = resources.filter(({ failure }) => failure !== undefined).length;
  return revised(generated, {
    status: failed > 0 ? 'FAILED' : 'COMPLETE',
    reason:
      failed > 0
        ? `${failed} of ${resources.length} resources could not be written. Each has its reason.`
        : undefined,
    updatedAt: backend.clock.now(),
    resources,
    document: compose(backend.catalog, { ...generated, resources }, base),
  });
}

/** Reads some of the resources that are still to be read. When none is left, writes the template. */
export async function advanceTemplate(backend: Backend, advance: Advance): Promise<Next> {
  const generated = await backend.store.get('generatedTemplates', advance.job.subjectId);
  if (!generated) return advance.finish();
  const base = await readBase(backend, generated);
  const batch = generated.resources.filter(isPending).slice(0, READ_AT_ONCE);
  if (batch.length === 0)
    return advance.finish([put('generatedTemplates', finished(backend, generated, base))]);
  const results = await inBatches(batch, (resource) => read(backend, generated, resource));
  const taken = new Set([
    ...namesIn(base),
    ...generated.resources.flatMap(({ logicalId }) => logicalId ?? []),
  ]);
  const resources = generated.resources.map((resource) => {
    const [found, suggestion] = results[batch.indexOf(resource)] ?? [];
    return found && suggestion
      ? { ...found, logicalId: found.logicalId ?? takeName(suggestion, taken) }
      : resource;
  });
  await advance.commit([put('generatedTemplates', revised(generated, { resources }))]);
  return { again: true };
}
