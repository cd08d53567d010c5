import type { ReactElement } from 'react';
import { useLocation } from 'wouter';
import { counted } from '../../../../src/cli/plan/output/wording.ts';
import { allPages, type OutputOf } from '../../api/client.ts';
import { anyOf, useAction, useQuery, useServer } from '../../api/hooks.ts';
import { propose } from '../../deploy/propose.ts';
import '../../review/review.css';
import { reviewAddress } from '../../shell/addresses.ts';
import { StatusBadge, toneOf } from '../../ui/Badge.tsx';
import { Diff } from '../../ui/Diff.tsx';
import { Awaiting, Empty, ErrorNotice, Notice } from '../../ui/Notice.tsx';
import { periodOf, Time } from '../../ui/Time.tsx';
import type { StackProps } from '../use-stack.ts';
import { DriftHistory } from './DriftHistory.tsx';

type Drift = NonNullable<OutputOf<'DescribeStackResourceDrifts'>['StackResourceDrifts']>[number];

function DriftCard({ drift }: { readonly drift: Drift }): ReactElement {
  const { LogicalResourceId: name, StackResourceDriftStatus: status = '', PropertyDifferences = [] } = drift;
  const differences = PropertyDifferences.map(
    ({ PropertyPath = '', ExpectedValue, ActualValue, DifferenceType }) => ({
      path: PropertyPath.slice(1).replaceAll('/', '.'),
      before: DifferenceType === 'ADD' ? undefined : ExpectedValue,
      after: DifferenceType === 'REMOVE' ? undefined : ActualValue,
    }),
  );
  return (
    <article className={`change tone-${toneOf(status)}`} aria-label={name}>
      <header>
        <StatusBadge status={status} />
        <h3>{name}</h3>
        <span className="muted">{drift.ResourceType}</span>
      </header>
      {status === 'DELETED' && <p>It no longer exists. A repair makes it anew, without its data.</p>}
      {drift.DriftStatusReason && <p>{drift.DriftStatusReason}</p>}
      <Diff
        label={`Drift of ${name}`}
        titles={['Property', 'Expected', 'Actual']}
        differences={differences}
        isDrift
      />
    </article>
  );
}

function Findings({ stack, drifts }: StackProps & { readonly drifts: readonly Drift[] }): ReactElement {
  const astray = drifts.filter(({ StackResourceDriftStatus }) => StackResourceDriftStatus !== 'IN_SYNC');
  const unchecked = stack.resources.filter(
    ({ status, drift }) => status !== undefined && drift === undefined,
  );
  const inSync = drifts.length - astray.length;
  if (drifts.length === 0 && stack.driftCheckedAt === undefined) {
    return (
      <Empty title="Drift has not been checked">
        <p>A check reads each resource from the cloud, and compares it with what was deployed.</p>
      </Empty>
    );
  }
  return (
    <div className="plan">
      {astray.map((drift) => (
        <DriftCard key={drift.LogicalResourceId} drift={drift} />
      ))}
      {inSync > 0 && (
        <Notice
          tone={astray.length > 0 ? 'neutral' : 'ok'}
          title={`${counted(inSync, 'resource')} in sync`}
        />
      )}
      {unchecked.length > 0 && (
        <p className="muted">Not checked: {unchecked.map(({ logicalId }) => logicalId).join(', ')}.</p>
      )}
    </div>
  );
}

export function DriftTab({ stack }: StackProps): ReactElement {
  const [, navigate] = useLocation();
  const { run, error, isBusy } = useAction();
  const { canWrite, driftEveryMs } = useServer().session;
  const StackName = stack.id;
  const loaded = useQuery(
    StackName,
    (client) =>
      allPages(
        (NextToken) => client.cloudFormation('DescribeStackResourceDrifts', { StackName, NextToken }),
        (page) => page.StackResourceDrifts,
      ),
    anyOf(StackName),
  );
  const hasDrifted = stack.resources.some(({ drift }) => drift === 'MODIFIED' || drift === 'DELETED');
  const check = (): void => run((client) => client.cloudFormation('DetectStackDrift', { StackName }));
  const repair = (): void =>
    run(async (client) => {
      const Parameters = stack.parameters.map(({ key }) => ({ ParameterKey: key, UsePreviousValue: true }));
      const input = {
        StackName,
        Parameters,
        UsePreviousTemplate: true,
        DeploymentMode: 'REVERT_DRIFT',
      } as const;
      navigate(reviewAddress(await propose(client, 'repair', input)));
    });
  return (
    <>
      <div className="row">
        {canWrite && (
          <button className="button" onClick={check} aria-busy={isBusy}>
            Check for drift
          </button>
        )}
        {canWrite && hasDrifted && stack.parentId === undefined && (
          <button className="button primary" onClick={repair}>
            Review a repair
          </button>
        )}
        <span className="muted">
          {stack.driftCheckedAt !== undefined && (
            <>
              Last checked <Time at={stack.driftCheckedAt} />.{' '}
            </>
          )}
          {driftEveryMs !== undefined && `The server checks every ${periodOf(driftEveryMs)}.`}
        </span>
      </div>
      <ErrorNotice error={error} />
      {loaded.data ? <Findings stack={stack} drifts={loaded.data} /> : <Awaiting loaded={loaded} />}
      <DriftHistory stack={stack} />
    </>
  );
}
