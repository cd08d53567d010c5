import type { ReactElement, ReactNode } from 'react';
import type { Difference } from '../../../src/features/console/review/recorded.ts';
import { changedLines, type Line } from './changed-lines.ts';
import { readable } from './Code.tsx';

interface DiffProps {
  readonly label: string;
  /** The titles of the three columns. */
  readonly titles?: readonly [string, string, string];
  readonly differences: readonly Difference[];
  /** Set where the second value has strayed from the first, and is no improvement on it. */
  readonly isDrift?: boolean;
}

const SIDES = [
  { column: 1, side: 'before', mark: 'del' },
  { column: 2, side: 'after', mark: 'ins' },
] as const;
const UNKNOWN = '{{changeSet:KNOWN_AFTER_APPLY}}';

function shown(text: string | undefined): string | undefined {
  return text && readable(text).replaceAll(UNKNOWN, '(known once deployed)');
}

interface ValueProps {
  readonly lines: readonly Line[];
  readonly as: 'del' | 'ins';
}

function Value({ lines, as: Mark }: ValueProps): ReactElement {
  if (lines.length === 0) return <span className="muted">not set</span>;
  if (lines.length === 1 && lines[0]?.text === '') return <span className="muted">empty</span>;
  return (
    <pre>
      {lines.map(({ text, isChanged }, at) =>
        isChanged ? <Mark key={at}>{text}</Mark> : <span key={at}>{text}</span>,
      )}
    </pre>
  );
}

export function Diff({
  label,
  titles = ['Property', 'Before', 'After'],
  differences,
  isDrift,
}: DiffProps): ReactNode {
  if (differences.length === 0) return null;
  // What is only added, or only removed, needs one column.
  const sides = SIDES.filter(
    ({ side }) => isDrift || differences.some((difference) => difference[side] !== undefined),
  );
  const rows = differences.map(({ path, before, after }) => ({
    path,
    ...changedLines(shown(before), shown(after)),
  }));
  return (
    <table className={isDrift ? 'diff drift' : 'diff'} aria-label={label}>
      <thead>
        <tr>
          <th scope="col">{titles[0]}</th>
          {sides.map(({ column }) => (
            <th key={column} scope="col">
              {titles[column]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.path}>
            <th scope="row">{row.path}</th>
            {sides.map(({ column, side, mark }) => (
              <td key={column} data-title={titles[column]}>
                <Value lines={row[side]} as={mark} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
