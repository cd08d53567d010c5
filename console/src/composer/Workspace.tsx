import { useMemo, useState, type ReactElement } from 'react';
import { ErrorNotice, Notice } from '../ui/Notice.tsx';
import { ConnectDialog, type Ends } from './ConnectDialog.tsx';
import { loadDraft } from './drafts.ts';
import { TextPane } from './editor/TextPane.tsx';
import type { TemplateFile } from './files.ts';
import { Palette } from './Palette.tsx';
import { Panels, type PanelName } from './panel/Panels.tsx';
import { ParametersPanel } from './panel/ParametersPanel.tsx';
import { PlanPanel } from './panel/PlanPanel.tsx';
import { ResourcePanel } from './panel/ResourcePanel.tsx';
import { TemplateDiagram } from './TemplateDiagram.tsx';
import { Toolbar } from './Toolbar.tsx';
import { useDraft } from './use-draft.ts';
import { useReview, type Review } from './use-review.ts';
import { useWorkbench } from './use-workbench.ts';

/** What a draft begins from. */
export interface Origin {
  /** Absent for a new template. */
  readonly stack?: { readonly name: string; readonly id: string };
  readonly file: TemplateFile;
  /** The deployed values. */
  readonly parameters: ReadonlyMap<string, string>;
}

interface WorkspaceProps {
  readonly draftKey: string;
  readonly origin: Origin;
}

export function Workspace({ draftKey, origin }: WorkspaceProps): ReactElement {
  const [saved] = useState(() => loadDraft(draftKey));
  const bench = useWorkbench((saved ?? origin.file).text);
  const draft = useDraft(draftKey, bench, origin.file, saved);
  const [panel, setPanel] = useState<PanelName>('Resource');
  const [isAdding, setIsAdding] = useState(false);
  const [ends, setEnds] = useState<Ends>();
  const [fileError, setFileError] = useState<string>();

  const { text, syntaxProblem } = bench;
  const isUntouched = !origin.stack && text === origin.file.text;
  const { data, error } = useReview({
    template: text,
    stack: origin.stack?.id,
    parameters: draft.parameters,
  });
  const review = useMemo((): Review => {
    if (isUntouched) return { isPending: false, problems: [] };
    if (syntaxProblem) return { isPending: false, problems: [syntaxProblem] };
    return { isPending: !data && error === undefined, problems: [], ...data, error };
  }, [isUntouched, syntaxProblem, data, error]);

  return (
    <div className="page wide composer">
      <Toolbar
        bench={bench}
        draft={draft}
        stack={origin.stack}
        review={review}
        onAdd={() => setIsAdding(true)}
        onShowPlan={() => setPanel('Plan')}
        onFileError={setFileError}
      />
      <ErrorNotice error={fileError} />
      {draft.isOutdated && (
        <Notice
          tone="warn"
          role="status"
          title="The stack's template has changed since this draft was begun."
        >
          <p>Deploying the draft would undo that change. Read the plan, or discard the draft.</p>
        </Notice>
      )}
      {!draft.isSaved && (
        <ErrorNotice error="This browser has no room for the draft. Download it before you leave." />
      )}
      <div className="composer-panes">
        <TextPane editor={bench.editor} problems={review.problems} />
        <Panels shown={panel} onShow={setPanel}>
          {panel === 'Resource' && <ResourcePanel bench={bench} onConnect={setEnds} />}
          {panel === 'Plan' && <PlanPanel editor={bench.editor} review={review} />}
          {panel === 'Parameters' && (
            <ParametersPanel
              document={bench.reading.source.document}
              draft={draft}
              deployed={origin.parameters}
            />
          )}
        </Panels>
        {/* It comes last, so that Tab gets from the text to the panel without passing every card. */}
        <TemplateDiagram
          bench={bench}
          review={review}
          onConnect={setEnds}
          onSelect={() => setPanel('Resource')}
        />
      </div>
      {isAdding && (
        <Palette bench={bench} onAdded={() => setPanel('Resource')} onClose={() => setIsAdding(false)} />
      )}
      {ends && <ConnectDialog bench={bench} ends={ends} onChange={setEnds} />}
    </div>
  );
}
