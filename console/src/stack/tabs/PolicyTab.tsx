import { useState, type ReactElement, type SubmitEvent } from 'react';
import { parseStackPolicy, policyGuarding } from '../../../../src/plan/stack-policy.ts';
import type { Client } from '../../api/client.ts';
import { messageOf, useAction, useServer } from '../../api/hooks.ts';
import { Code, readable } from '../../ui/Code.tsx';
import { Field } from '../../ui/Field.tsx';
import { Empty, ErrorNotice } from '../../ui/Notice.tsx';
import type { StackProps } from '../use-stack.ts';

/** A policy that allows everything but to replace or remove what holds data. */
async function suggestedPolicy(client: Client, stackId: string): Promise<string> {
  const { fates } = await client.query('deletion', { stack: stackId });
  const names = fates
    .filter(({ holdsData }) => holdsData !== false)
    .map(({ logicalId }) => logicalId.replace(/\/.*/, ''));
  return JSON.stringify(policyGuarding([...new Set(names)]), undefined, 2);
}

/** The server refuses in AWS's words, which do not say what is wrong. */
function explained(refusal: string, draft: string): string {
  const parsed = parseStackPolicy(draft);
  return 'problem' in parsed ? `${refusal}\n${parsed.problem}` : refusal;
}

export function PolicyTab({ stack }: StackProps): ReactElement {
  const [draft, setDraft] = useState<string>();
  const { run, error, isBusy } = useAction();
  const canEdit = useServer().session.canWrite && !stack.status.startsWith('DELETE_COMPLETE');
  const policy = stack.policy === undefined ? undefined : readable(stack.policy);
  const edit = (): void =>
    run(async (client) => setDraft(policy ?? (await suggestedPolicy(client, stack.id))));
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    run(async (client) => {
      await client
        .cloudFormation('SetStackPolicy', { StackName: stack.id, StackPolicyBody: draft })
        .catch((refusal: unknown) => {
          throw new Error(explained(messageOf(refusal), draft ?? ''));
        });
      setDraft(undefined);
    });
  };
  if (draft !== undefined) {
    return (
      <form className="column" onSubmit={save}>
        <Field
          label="Stack policy"
          hint="Whatever a policy does not allow is denied. It does not reach into nested stacks."
        >
          {(control) => (
            <textarea
              {...control}
              required
              autoFocus
              rows={20}
              spellCheck={false}
              value={draft}
              onChange={(event) => setDraft(event.target.value)}
            />
          )}
        </Field>
        <ErrorNotice error={error} />
        <div className="row">
          <button className="button primary" aria-busy={isBusy}>
            Save policy
          </button>
          <button type="button" className="button" onClick={() => setDraft(undefined)}>
            Discard
          </button>
        </div>
      </form>
    );
  }
  const button = canEdit && (
    <button className="button" onClick={edit}>
      {policy === undefined ? 'Write a policy' : 'Edit policy'}
    </button>
  );
  if (policy === undefined) {
    return (
      <Empty title="This stack has no policy">
        <p>
          An update may replace or remove any of its resources. A policy starts out guarding those that hold
          data.
        </p>
        {button}
        <ErrorNotice error={error} />
      </Empty>
    );
  }
  return (
    <>
      {button && <div className="row">{button}</div>}
      <Code label="Stack policy" text={policy} isNumbered />
    </>
  );
}
