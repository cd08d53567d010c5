import { useRef, type ReactElement, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { messageOf, useServer } from '../api/hooks.ts';
import { handOver } from '../deploy/handover.ts';
import { VERDICTS } from '../review/verdicts.ts';
import { stackAddress } from '../shell/addresses.ts';
import { Badge } from '../ui/Badge.tsx';
import { Icon } from '../ui/Icon.tsx';
import { download, openFile, wholeText } from './files.ts';
import type { DraftState } from './use-draft.ts';
import type { Review } from './use-review.ts';
import type { Workbench } from './use-workbench.ts';
import type { Origin } from './Workspace.tsx';

interface ToolbarProps {
  readonly bench: Workbench;
  readonly draft: DraftState;
  readonly stack: Origin['stack'];
  readonly review: Review;
  readonly onAdd: () => void;
  readonly onShowPlan: () => void;
  readonly onFileError: (message: string | undefined) => void;
}

function Standing({ isPending, error, plan, problems: { length: count } }: Review): ReactNode {
  if (isPending) return <Badge tone="busy">Planning</Badge>;
  if (error !== undefined)
    return (
      <Badge tone="warn" icon="unknown">
        No plan
      </Badge>
    );
  if (count > 0) return <Badge tone="danger">{count === 1 ? '1 problem' : `${count} problems`}</Badge>;
  if (!plan) return <Badge tone="neutral">Nothing to plan</Badge>;
  return <Badge tone={VERDICTS[plan.verdict].tone}>{VERDICTS[plan.verdict].label}</Badge>;
}

function OpenButton({ draft, onFileError }: ToolbarProps): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  const open = async (picker: HTMLInputElement): Promise<void> => {
    const file = picker.files?.[0];
    try {
      if (file) draft.open(await openFile(file));
      onFileError(undefined);
    } catch (error) {
      onFileError(messageOf(error));
    }
    // The same file may be chosen again.
    picker.value = '';
  };
  return (
    <>
      <button type="button" className="button quiet" onClick={() => input.current?.click()}>
        Open
      </button>
      <input ref={input} type="file" hidden onChange={({ target }) => void open(target)} />
    </>
  );
}

export function Toolbar(props: ToolbarProps): ReactElement {
  const { bench, draft, stack, review, onAdd, onShowPlan } = props;
  const { canWrite } = useServer().session;
  const [, navigate] = useLocation();
  const file = { text: bench.text, form: draft.form };
  const deploy = (): void =>
    navigate(...handOver({ template: wholeText(file), parameters: draft.plainParameters }, stack?.name));
  return (
    <header className="row composer-bar">
      <h1>
        {stack ? (
          <>
            Compose <Link href={stackAddress(stack.name)}>{stack.name}</Link>
          </>
        ) : (
          'New template'
        )}
      </h1>
      <button type="button" className="button" onClick={onAdd}>
        <Icon name="plus" /> Add a resource
      </button>
      <div className="row composer-tools">
        <button
          type="button"
          className="button quiet"
          aria-disabled={!bench.canUndo}
          onClick={() => bench.editor.undo()}
        >
          Undo
        </button>
        <button
          type="button"
          className="button quiet"
          aria-disabled={!bench.canRedo}
          onClick={() => bench.editor.redo()}
        >
          Redo
        </button>
        <OpenButton {...props} />
        <button
          type="button"
          className="button quiet"
          onClick={() => download(file, stack?.name ?? 'template')}
        >
          Download
        </button>
        <button
          type="button"
          className="button quiet"
          aria-disabled={!draft.isEdited}
          onClick={draft.discard}
        >
          Discard
        </button>
      </div>
      <div className="row push">
        <div role="status" aria-label="Verdict">
          <button type="button" className="button quiet small" title="Show the plan" onClick={onShowPlan}>
            <Standing {...review} />
          </button>
        </div>
        <button
          type="button"
          className="button primary"
          disabled={!canWrite}
          title={canWrite ? undefined : 'This key can only read.'}
          onClick={deploy}
        >
          {stack ? 'Go on to update' : 'Go on to create'}
        </button>
      </div>
    </header>
  );
}
