import { useRef, type ReactElement } from 'react';
import { useParams } from 'wouter';
import type { ReviewView } from '../../../src/features/console/review/review.ts';
import { heldCommitIn } from '../../../src/model/held-commit.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { idIn } from '../shell/addresses.ts';
import { addressOf, STACKS_CRUMB } from '../stack/use-stack.ts';
import { inWords } from '../ui/Badge.tsx';
import { Heading } from '../ui/Heading.tsx';
import { Awaiting, ErrorNotice } from '../ui/Notice.tsx';
import { Time } from '../ui/Time.tsx';
import { Decision } from './Decision.tsx';
import { Planned } from './Planned.tsx';
import { Recorded } from './Recorded.tsx';
import { StandingBadge } from './standing.tsx';

function titleOf({ type, revertsDrift, stack }: ReviewView): string {
  if (revertsDrift) return `Repair ${stack.name}`;
  return `${type === 'IMPORT' ? 'Import into' : inWords(type)} ${stack.name}`;
}

export default function ReviewPage(): ReactElement {
  const { id: segment = '' } = useParams<{ id?: string }>();
  const { client, session } = useServer();
  const id = idIn(segment, 'changeSet', client.place);
  const isDiscarding = useRef(false);
  const loaded = useQuery(
    id,
    () => client.query('review', { id }),
    // A nested stack's name begins with its root's, and its changes make this obsolete too.
    ({ stackIds }, { stack }) =>
      !isDiscarding.current && stackIds.some((each) => each.includes(`:stack/${stack.name}`)),
  );
  const review = loaded.data;
  if (!review) {
    return (
      <div className="page slim">
        {loaded.error !== undefined && (
          <Heading title="This change set cannot be shown" trail={[STACKS_CRUMB]} />
        )}
        <Awaiting loaded={loaded} />
      </div>
    );
  }
  const { stack, plan, name, description, createdAt } = review;
  const summary = (
    <>
      Change set {name}, made <Time at={createdAt} />. {!(plan && heldCommitIn(review)) && description}
    </>
  );
  return (
    <div className="page slim">
      <Heading
        title={titleOf(review)}
        trail={[STACKS_CRUMB, { label: stack.name, address: addressOf(stack, 'change-sets') }]}
        badges={<StandingBadge {...review} />}
        summary={summary}
      />
      <ErrorNotice error={loaded.error} />
      {plan ? <Planned review={review} plan={plan} /> : <Recorded review={review} />}
      {session.canWrite && review.operationId === undefined && (
        <Decision review={review} onDiscarding={(value) => (isDiscarding.current = value)} />
      )}
    </div>
  );
}
