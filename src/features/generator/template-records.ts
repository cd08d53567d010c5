import type { GeneratedResource, GeneratedTemplate } from '../../model/generated-template.ts';
import { jobId } from '../../model/job.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { placeKey } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { whenJobRested } from '../jobs.ts';

export const TEMPLATE_JOB = 'generated-template';

export function isPending({ reading, failure }: GeneratedResource): boolean {
  return !reading && failure === undefined;
}

export async function findGenerated(
  { store }: Backend,
  caller: Caller,
  nameOrId: string,
): Promise<GeneratedTemplate | undefined> {
  const place = placeKey(caller);
  if (!nameOrId.startsWith('arn:'))
    return (await store.find('generatedTemplates', { place, name: nameOrId }))[0];
  const generated = await store.get('generatedTemplates', nameOrId);
  return generated && placeKey(generated.place) === place ? generated : undefined;
}

export async function requireGenerated(
  backend: Backend,
  caller: Caller,
  nameOrId = '',
): Promise<GeneratedTemplate> {
  const found = await findGenerated(backend, caller, nameOrId);
  if (found) await whenJobRested(backend, jobId(TEMPLATE_JOB, found.id));
  const generated = found && (await backend.store.get('generatedTemplates', found.id));
  if (generated) return generated;
  throw new ApiError('GeneratedTemplateNotFound', `The generated template ${nameOrId} does not exist.`, 404);
}
