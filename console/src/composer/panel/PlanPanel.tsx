import type { ReactElement } from 'react';
import { PlanView } from '../../review/PlanView.tsx';
import { ErrorNotice, Loading, Notice } from '../../ui/Notice.tsx';
import type { TextEditor } from '../editor/text-editor.ts';
import type { Review } from '../use-review.ts';

interface PlanPanelProps {
  readonly editor: TextEditor;
  readonly review: Review;
}

export function PlanPanel({
  editor,
  review: { isPending, error, plan, problems },
}: PlanPanelProps): ReactElement {
  if (isPending) return <Loading />;
  if (error !== undefined) return <ErrorNotice error={error} />;
  if (!plan && problems.length === 0)
    return <p className="muted">The plan appears here once the template has a resource.</p>;
  return (
    <div className="column">
      {problems.length > 0 && (
        <Notice tone="danger" title={plan ? 'The template has problems' : 'There is no plan yet'}>
          <p>Mend the problems that are listed under the text.</p>
        </Notice>
      )}
      {plan && (
        <PlanView plan={plan} onLocate={({ line }) => editor.focusAt(editor.offsetOf({ line, column: 1 }))} />
      )}
    </div>
  );
}
