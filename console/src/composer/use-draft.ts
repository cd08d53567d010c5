import { useEffect, useMemo, useState } from 'react';
import { isJsonObject, type JsonObject } from '../../../src/template/json.ts';
import { saveDraft, type SavedDraft } from './drafts.ts';
import { valueAt } from './edits/documents.ts';
import type { FileForm, TemplateFile } from './files.ts';
import type { Workbench } from './use-workbench.ts';

type Values = Readonly<Record<string, string>>;

/** All of a draft but its text, which is the editor's. */
export interface DraftState {
  readonly form: FileForm;
  /** What the user gave for the parameters that the template declares. */
  readonly parameters: Values;
  /** Those of them that may be written down. */
  readonly plainParameters: Values;
  readonly isEdited: boolean;
  /** Whether the stack has been given another template since the draft was begun. */
  readonly isOutdated: boolean;
  readonly isSaved: boolean;
  readonly setParameter: (name: string, value: string | undefined) => void;
  readonly open: (file: TemplateFile) => void;
  readonly discard: () => void;
}

export function declaredParameters({ Parameters: declared }: JsonObject): JsonObject {
  return isJsonObject(declared) ? declared : {};
}

export function isNoEcho(declared: JsonObject, name: string): boolean {
  const flag = valueAt(declared, [name, 'NoEcho']);
  return flag === true || (typeof flag === 'string' && flag.toLowerCase() === 'true');
}

function those(values: Values, isKept: (name: string) => boolean): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => isKept(name)));
}

export function useDraft(
  key: string,
  bench: Workbench,
  origin: TemplateFile,
  saved?: SavedDraft,
): DraftState {
  const { text, editor, reading, isCurrent } = bench;
  const [form, setForm] = useState((saved ?? origin).form);
  const [given, setGiven] = useState(saved?.parameters ?? {});
  const [secrets, setSecrets] = useState<readonly string[]>([]);
  const [base, setBase] = useState(saved?.base ?? origin.text);
  const [isSaved, setIsSaved] = useState(true);
  if (text === origin.text && base !== text) setBase(text);
  useEffect(() => {
    // With nothing typed, the text follows the stack.
    if (base !== origin.text && editor.snapshot().text === base) editor.replace(origin.text);
  }, [editor, base, origin.text]);

  const declared = declaredParameters(reading.source.document);
  const parameters = those(given, (name) => Object.hasOwn(declared, name));
  // A value that was typed as a secret stays one, even while its `NoEcho` line is being retyped.
  const isPlain = (name: string): boolean => !secrets.includes(name) && !isNoEcho(declared, name);
  const kept = JSON.stringify(those(isCurrent ? parameters : given, isPlain));
  const draft = useMemo((): SavedDraft | undefined => {
    if (text === origin.text && kept === '{}') return undefined;
    return { text, form, base, parameters: JSON.parse(kept) as Values };
  }, [text, form, base, kept, origin.text]);
  useEffect(() => setIsSaved(saveDraft(key, draft)), [key, draft]);

  const open = (file: TemplateFile): void => {
    setForm(file.form);
    editor.replace(file.text, 0);
  };
  return {
    form,
    parameters,
    plainParameters: those(parameters, isPlain),
    isEdited: draft !== undefined,
    isOutdated: base !== origin.text,
    isSaved,
    setParameter(name, value) {
      if (isNoEcho(declared, name) && !secrets.includes(name)) setSecrets([...secrets, name]);
      setGiven(value === undefined ? those(given, (other) => other !== name) : { ...given, [name]: value });
    },
    open,
    discard() {
      setGiven({});
      open(origin);
    },
  };
}
