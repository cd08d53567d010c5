import type { ReactElement, ReactNode } from 'react';
import type { Difference } from '../../../src/features/console/review/recorded.ts';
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
  { column: 1, own: 'before', other: 'after', mark: 'del' },
  { column: 2, own: 'after', other: 'before', mark: 'ins' },
] as const;
const UNKNOWN = '{{changeSet:KNOWN_AFTER_APPLY}}';

function shown(text: string): string {
  return readable(text).replaceAll(UNKNOWN, '(known once deployed)');
}

/** In a value of many lines, only those that the other side lacks are marked. */
function Value({
  text,
  other,
  as: Mark,
}: {
  readonly text?: string;
  readonly other?: string;
  readonly as: 'del' | 'ins';
}): ReactElement {
  if (text === undefined) return <span className="muted">not set</span>;
  if (text === '') return <span className="muted">empty</span>;
  const bare = (line: string): string => line.replace(/,$/, '');
  const others = new Set(
    shown(other ?? '')
      .split('\n')
      .map(bare),
  );
  return (
    <pre>
      {shown(text)
        .split('\n')
        .map((line, at) =>
          others.has(bare(line)) ? <span key={at}>{line}</span> : <Mark key={at}>{line}</Mark>,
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
    ({ own }) => isDrift || differences.some((difference) => difference[own] !== undefined),
  );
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
        {differences.map((difference) => (
          <tr key={difference.path}>
            <th scope="row">{difference.path}</th>
            {sides.map(({ column, own, other, mark }) => (
              <td key={column} data-title={titles[column]}>
                <Value text={difference[own]} other={difference[other]} as={mark} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
