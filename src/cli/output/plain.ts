/**
 * Controls, line separators and the marks that reorder text could all forge or hide a line of a report.
 * A CI runner obeys `##[`, and a line that begins with `::`.
 */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]|#(?=#(?:vso)?\[)|:(?=:)(?<=^\s*:)/gu;

/** Text from a template, on one line and with nothing in it that a terminal would obey. */
export function plain(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function wantsColour(stream: { readonly isTTY?: boolean }): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
