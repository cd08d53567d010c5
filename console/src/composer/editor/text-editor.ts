import { isolateHistory, redo, redoDepth, undo, undoDepth } from '@codemirror/commands';
import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import type { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { Problem } from '../../../../src/features/composer/problems.ts';
import type { Position } from '../../../../src/template/diagnostic.ts';
import { spliceBetween } from '../edits/lines.ts';
import { editorExtensions, shade } from './extensions.ts';

export interface Snapshot {
  readonly text: string;
  readonly cursor: number;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

function snapshotOf(state: EditorState, text = state.doc.toString()): Snapshot {
  return {
    text,
    cursor: state.selection.main.head,
    canUndo: undoDepth(state) > 0,
    canRedo: redoDepth(state) > 0,
  };
}

/** The owner of the text. Every edit goes through it, so that one history undoes them all. */
export class TextEditor {
  private readonly host = document.createElement('div');
  private readonly view: EditorView;
  private readonly listeners = new Set<() => void>();
  private latest: Snapshot;

  constructor(text: string) {
    const notify = EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
      if (!docChanged && !selectionSet) return;
      this.latest = snapshotOf(state, docChanged ? undefined : this.latest.text);
      for (const listener of this.listeners) listener();
    });
    // In a shadow root its styles are constructed sheets. The security policy forbids a style element.
    const root = this.host.attachShadow({ mode: 'open' });
    this.view = new EditorView({
      root,
      parent: root,
      doc: text,
      extensions: [editorExtensions(text), notify],
    });
    this.latest = snapshotOf(this.view.state);
  }

  readonly snapshot = (): Snapshot => this.latest;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly mount = (parent: HTMLElement | null): (() => void) => {
    parent?.append(this.host);
    return () => this.view.destroy();
  };

  /** One step of the history. */
  replace(text: string, cursor?: number): void {
    this.view.dispatch({
      changes: spliceBetween(this.latest.text, text),
      annotations: isolateHistory.of('full'),
      ...(cursor !== undefined && { selection: { anchor: cursor }, effects: this.scrollingTo(cursor) }),
    });
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  reveal(offset: number): void {
    const anchor = Math.min(offset, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, effects: this.scrollingTo(anchor) });
  }

  focusAt(offset: number): void {
    this.reveal(offset);
    this.view.focus();
    this.view.dom.scrollIntoView({ block: 'nearest' });
  }

  offsetOf({ line, column }: Position): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    return Math.min(from + column - 1, to);
  }

  shade(range: { readonly from: number; readonly to: number } | null): void {
    this.view.dispatch({ effects: shade.of(range) });
  }

  showProblems(problems: readonly Problem[]): void {
    const { state } = this.view;
    const diagnostics = problems.flatMap(({ message, position }): Diagnostic[] => {
      if (!position) return [];
      const offset = this.offsetOf(position);
      const { from, to } = state.doc.lineAt(offset);
      return [{ from: offset < to ? offset : from, to, severity: 'error', message }];
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  private scrollingTo(offset: number): ReturnType<typeof EditorView.scrollIntoView> {
    return EditorView.scrollIntoView(offset, { y: 'nearest', yMargin: 160, x: 'end' });
  }
}
