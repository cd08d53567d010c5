import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, StateEffect, StateField, type Extension } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type DecorationSet,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--accent)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
  { tag: [tags.typeName, tags.labelName, tags.number, tags.bool], color: 'var(--warn)' },
  { tag: tags.string, color: 'var(--ok)' },
]);

const THEME = EditorView.theme({
  '&': { height: '100%', color: 'var(--text)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: '12.5px/1.6 var(--mono)' },
  '.cm-content': { caretColor: 'var(--text)', padding: '8px 0' },
  '.cm-line': { padding: '0 8px' },
  '.cm-gutters': { background: 'var(--sunken)', color: 'var(--muted)', borderColor: 'var(--line)' },
  '.cm-selected-resource': { background: 'var(--accent-soft)', boxShadow: 'inset 2px 0 var(--accent)' },
  // The stock underline is a data: image, which the security policy forbids.
  '.cm-lintRange-error': {
    backgroundImage: 'none',
    textDecoration: 'underline wavy var(--danger)',
    textUnderlineOffset: '3px',
  },
  '.cm-tooltip, .cm-panels': {
    background: 'var(--surface)',
    color: 'var(--text)',
    borderColor: 'var(--line-strong)',
  },
  '.cm-button': { background: 'var(--surface)', color: 'var(--text)', borderRadius: '4px' },
  '.cm-panel.cm-search [name=close]': { color: 'var(--text)' },
  '.cm-searchMatch': { background: 'var(--warn-soft)', outline: '1px solid var(--warn)' },
});

/** Shades the lines between two offsets, or none. */
export const shade = StateEffect.define<{ readonly from: number; readonly to: number } | null>();

const SHADED_LINE = Decoration.line({ class: 'cm-selected-resource' });

const shading = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shaded, { effects, changes, newDoc }) {
    const range = effects.find((effect) => effect.is(shade))?.value;
    if (range === undefined) return shaded.map(changes);
    if (range === null || range.to > newDoc.length) return Decoration.none;
    const [first, last] = [newDoc.lineAt(range.from).number, newDoc.lineAt(range.to).number];
    return Decoration.set(
      Array.from({ length: last - first + 1 }, (_, at) => SHADED_LINE.range(newDoc.line(first + at).from)),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

const LANGUAGES = { json: json(), yaml: yaml() };
const language = new Compartment();

function languageOf(opening: string): Extension {
  return /^\s*\{/.test(opening) ? LANGUAGES.json : LANGUAGES.yaml;
}

const followLanguage = EditorState.transactionExtender.of(({ newDoc, startState }) => {
  const wanted = languageOf(newDoc.sliceString(0, 200));
  return wanted === language.get(startState) ? null : { effects: language.reconfigure(wanted) };
});

/** Tab is left to the browser, so that the keyboard is never trapped. */
export function editorExtensions(text: string): Extension {
  return [
    EditorView.contentAttributes.of({ 'aria-label': 'Template', tabindex: '0' }),
    language.of(languageOf(text)),
    followLanguage,
    lineNumbers(),
    highlightSpecialChars(),
    history(),
    indentOnInput(),
    bracketMatching(),
    syntaxHighlighting(COLOURS),
    shading,
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    THEME,
  ];
}
