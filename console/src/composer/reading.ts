import type { Problem } from '../../../src/features/composer/problems.ts';
import { TemplateError } from '../../../src/template/diagnostic.ts';
import { diagramOf, type Diagram } from '../../../src/template/diagram.ts';
import type { Path } from '../../../src/template/json.ts';
import { lineEnd, lineStart } from './edits/lines.ts';
import { descend } from './edits/outline.ts';
import { readSource, type Source } from './edits/source.ts';

/** A well-formed text, with its diagram. */
export interface Reading {
  readonly source: Source;
  readonly diagram: Diagram;
}

export interface Extent {
  readonly logicalId: string;
  readonly from: number;
  readonly to: number;
}

export function read(text: string): Reading | Problem {
  try {
    const source = readSource(text);
    return { source, diagram: diagramOf(source.document) };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const { message, hint, position } = error.diagnostic;
    return { message: [message, hint].filter(Boolean).join('\n'), position };
  }
}

/** Where the key at a path is written, or the nearest one above it. */
export function offsetAt({ root }: Source, path: Path): number {
  return (root && descend(root, path).trail.at(-1)?.start) ?? 0;
}

/** The resource that is written at an offset, or else on its line. */
export function resourceAt({ root, text }: Source, offset: number): Extent | undefined {
  const [section] = root ? descend(root, ['Resources']).trail : [];
  const extents = (section?.value.entries ?? []).map(({ key, start, value }) => ({
    logicalId: String(key),
    from: start,
    to: value.end,
  }));
  return (
    extents.find(({ from, to }) => from <= offset && offset <= to) ??
    extents.find(({ from, to }) => lineStart(text, from) <= offset && offset <= lineEnd(text, to))
  );
}
