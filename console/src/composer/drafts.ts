import type { Place } from '../../../src/template/place.ts';
import type { TemplateFile } from './files.ts';

/** What a reload brings back. A later release must still read it, so members may only be added. */
export interface SavedDraft extends TemplateFile {
  /** Without the `NoEcho` ones. */
  readonly parameters: Readonly<Record<string, string>>;
  /** The text that the draft began from. */
  readonly base: string;
}

export function draftKey({ account, region }: Place, stackName = ''): string {
  return `formwork.draft/${account}/${region}/${stackName}`;
}

export function loadDraft(key: string): SavedDraft | undefined {
  try {
    const draft = JSON.parse(localStorage.getItem(key) ?? 'null') as Partial<SavedDraft> | null;
    return typeof draft?.text === 'string' && draft.form && draft.parameters
      ? (draft as SavedDraft)
      : undefined;
  } catch {
    return undefined;
  }
}

/** False if the browser has no room for it. `undefined` removes it. */
export function saveDraft(key: string, draft: SavedDraft | undefined): boolean {
  try {
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}
