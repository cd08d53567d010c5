import type { ReactElement, ReactNode } from 'react';
import type { Difference } from '../../../src/features/console/review/recorded.ts';
import { readable } from './Code.tsx';

interface DiffProps {
  readonly label: string;
  /** The titles of the three columns. */
  readonly titles?: readonly [string, string, string];
  readonly differences: readonly Difference[];
}

const UNKNOWN = '{{changeSet:KNOWN_AFTER_APPLY}}';

function shown(text: string): string {
  return readable(text).replaceAll(UNKNOWN, '(known after the update)');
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

export function Diff({ label, titles = ['Property', 'Before', 'After'], differences }: DiffProps): ReactNode {
  if (differences.length === 0) return null;
  return (
    <table className="diff" aria-label={label}>
      <thead>
        <tr>
          {titles.map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {differences.map(({ path, before, after }) => (
          <tr key={path}>
            <th scope="row">{path}</th>
            <td data-title={titles[1]}>
              <Value text={before} other={after} as="del" />
            </td>
            <td data-title={titles[2]}>
              <Value text={after} other={before} as="ins" />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
