import { put, type Write } from '../../model/store.ts';
import type { Backend } from '../backend.ts';
import { invalid } from '../requests/refusals.ts';
import type { Physical } from './existing.ts';

function claimId({ catalog }: Backend, { place, type, identifier }: Physical): string {
  const isRegional = (catalog(type)?.scope ?? 'region') === 'region';
  return [place.account, isRegional ? place.region : '', type, identifier].join('/');
}

/**
 * Gives the writes that reserve resources for the operation that imports them. Call it before looking for their
 * holders: an import that ends in between has then left an instance to be found.
 */
export async function claiming(
  backend: Backend,
  resources: readonly Physical[],
): Promise<(operationId: string) => Write[]> {
  const rows: { id: string; version: number }[] = [];
  for (const resource of resources) {
    const id = claimId(backend, resource);
    const claim = await backend.store.get('importClaims', id);
    const rival = claim && (await backend.store.get('operations', claim.operationId));
    if (rival && rival.phase !== 'done')
      throw invalid(`${resource.physicalId} already exists in stack ${rival.stackId}`);
    rows.push({ id, version: (claim?.version ?? 0) + 1 });
  }
  return (operationId) => rows.map((row) => put('importClaims', { ...row, operationId }));
}
