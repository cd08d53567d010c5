import type { TypeDescription } from '../../../../src/features/composer/types.ts';
import { useQuery, type Loaded } from '../../api/hooks.ts';

export function useType(type: string): Loaded<{ description?: TypeDescription }> {
  return useQuery(`type ${type}`, (client) => client.query('resourceType', { type }));
}
