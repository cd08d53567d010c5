import { useEffect, type ReactElement } from 'react';
import type { Problem } from '../../../../src/features/composer/problems.ts';
import { Icon } from '../../ui/Icon.tsx';
import type { TextEditor } from './text-editor.ts';

interface TextPaneProps {
  readonly editor: TextEditor;
  readonly problems: readonly Problem[];
}

export function TextPane({ editor, problems }: TextPaneProps): ReactElement {
  useEffect(() => editor.showProblems(problems), [editor, problems]);
  return (
    <section className="card composer-text" aria-label="Text">
      <div className="composer-editor" ref={editor.mount} />
      {problems.length > 0 && (
        <ul className="composer-problems" aria-label="Problems">
          {problems.map(({ message, position }, at) => (
            <li key={at}>
              <button type="button" onClick={() => editor.focusAt(position ? editor.offsetOf(position) : 0)}>
                <Icon name="danger" />
                {position && <strong className="nowrap">Line {position.line}</strong>}{' '}
                <span className="verbatim">{message}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
