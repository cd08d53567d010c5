import { plain } from './plain.ts';

/** JSON escapes only the ASCII controls. A terminal obeys others too, and `plain` writes them as JSON would. */
export function renderJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(/[^\n -~]+|##(?:vso)?\[/g, plain)}\n`;
}
