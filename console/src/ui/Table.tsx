import { useState, type ReactElement, type ReactNode } from 'react';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  /** As in CSS. Without it, the columns share what is left. */
  readonly width?: string;
}

interface TableProps<Row> {
  readonly label: string;
  /** The first names the row. */
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
}

const ROWS_AT_ONCE = 100;

/** The first of many items, and the footer that shows more. */
export function useFirstOf<Item>(items: readonly Item[]): [readonly Item[], ReactNode] {
  const [count, setCount] = useState(ROWS_AT_ONCE);
  const footer = items.length > count && (
    <div className="more row">
      <span className="muted">
        {count.toLocaleString()} of {items.length.toLocaleString()}
      </span>
      <button type="button" className="button small" onClick={() => setCount(count * 2)}>
        Show more
      </button>
    </div>
  );
  return [items.slice(0, count), footer];
}

/** At a narrow width, each row becomes a card. */
export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>): ReactElement {
  const [shown, footer] = useFirstOf(rows);
  return (
    <div className="card">
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, width }) => (
              <th key={title} scope="col" style={{ width }}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ title, cell }) => (
                <td key={title} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {footer}
    </div>
  );
}
