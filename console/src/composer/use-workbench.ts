import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import type { Problem } from '../../../src/features/composer/problems.ts';
import { diagramOf } from '../../../src/template/diagram.ts';
import type { Path } from '../../../src/template/json.ts';
import { TextEditor, type Snapshot } from './editor/text-editor.ts';
import { EditError, readSource } from './edits/source.ts';
import { offsetAt, read, resourceAt, type Reading } from './reading.ts';
import { useSettled } from './use-settled.ts';

/** A text of more characters is read when the typing pauses, not at every key. */
const LONGEST_READ_AT_ONCE = 20_000;
const PAUSE_MS = 200;
const NOTHING: Reading = { source: readSource(''), diagram: diagramOf({}) };

/** The text, what it means, and the ways to change it. */
export interface Workbench extends Snapshot {
  readonly editor: TextEditor;
  /** Of the last text that was well-formed. */
  readonly reading: Reading;
  /** Whether that is the present text. */
  readonly isCurrent: boolean;
  readonly syntaxProblem?: Problem;
  /** The resource that the cursor is in. */
  readonly selectedId?: string;
  readonly select: (logicalId: string) => void;
  /** Moves the keyboard to where a value is written. */
  readonly show: (path: Path) => void;
  /** Makes an edit, and then selects a resource. Returns the reason if it is refused. */
  readonly apply: (edit: (text: string) => string, logicalId?: string) => string | undefined;
}

function applyTo(editor: TextEditor, edit: (text: string) => string, logicalId?: string): string | undefined {
  try {
    const text = edit(editor.snapshot().text);
    editor.replace(
      text,
      logicalId === undefined ? undefined : offsetAt(readSource(text), ['Resources', logicalId]),
    );
    return undefined;
  } catch (error) {
    if (error instanceof EditError) return error.message;
    throw error;
  }
}

export function useWorkbench(firstText: string): Workbench {
  const [editor] = useState(() => new TextEditor(firstText));
  const snapshot = useSyncExternalStore(editor.subscribe, editor.snapshot);
  const { text, cursor } = snapshot;
  const settled = useSettled(text, text.length > LONGEST_READ_AT_ONCE ? PAUSE_MS : 0);
  const outcome = useMemo(() => read(settled), [settled]);

  const [reading, setReading] = useState(NOTHING);
  if ('source' in outcome && outcome !== reading) setReading(outcome);
  const isCurrent = reading === outcome && settled === text;

  const extent = useMemo(() => resourceAt(reading.source, cursor), [reading, cursor]);
  const [selectedId, setSelectedId] = useState<string>();
  if (isCurrent && extent?.logicalId !== selectedId) setSelectedId(extent?.logicalId);
  useEffect(() => {
    if (isCurrent) editor.shade(extent ?? null);
  }, [editor, isCurrent, extent]);

  return {
    ...snapshot,
    editor,
    reading,
    isCurrent,
    syntaxProblem: 'source' in outcome ? undefined : outcome,
    selectedId,
    select(logicalId) {
      // A field that has just lost the focus may have changed the text since it was read.
      const now = read(editor.snapshot().text);
      if ('source' in now) editor.reveal(offsetAt(now.source, ['Resources', logicalId]));
      else setSelectedId(logicalId);
    },
    show: (path) => editor.focusAt(offsetAt(reading.source, path)),
    apply: (edit, logicalId) => applyTo(editor, edit, logicalId),
  };
}
