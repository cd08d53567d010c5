import { useParams } from 'wouter';
import type { StackView } from '../../../src/features/console/stack-view.ts';
import { useQuery, useServer, type Loaded } from '../api/hooks.ts';
import { idIn, nameIn, stackAddress } from '../shell/addresses.ts';
import type { Crumb } from '../ui/Heading.tsx';

export interface StackProps {
  readonly stack: StackView;
}

export const STACKS_CRUMB: Crumb = { label: 'Stacks', address: '/stacks' };

/** The stack that the address names. Once found it is followed by its id, and so stays in view when it is deleted. */
export function useStack(): Loaded<StackView> {
  const { stack: segment = '' } = useParams<{ stack?: string }>();
  const nameOrId = idIn(segment, 'stack', useServer().client.place);
  return useQuery<StackView>(
    nameOrId,
    (client, since) => {
      const isFollowed = since !== undefined && since.data.status !== 'DELETE_COMPLETE';
      const byName = (): Promise<StackView> => client.query('stack', { stack: nameOrId });
      return isFollowed ? client.query('stack', { stack: since.data.id }) : byName();
    },
    ({ stackIds }, { id, name, status }) =>
      stackIds.some((each) =>
        status === 'DELETE_COMPLETE' ? each !== id && nameIn(each) === name : each === id,
      ),
  );
}

/** A deleted stack has given up its name. */
export function addressOf(
  { id, name, status }: Pick<StackView, 'id' | 'name' | 'status'>,
  tab?: string,
): string {
  return stackAddress(status === 'DELETE_COMPLETE' ? id : name, tab);
}
