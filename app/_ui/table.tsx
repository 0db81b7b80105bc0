import clsx from 'clsx';
import Link from 'next/link';
import { type ComponentProps, memo, type ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** Sets the column's width, and the screen sizes at which it is hidden. */
  className?: string;
  numeric?: boolean;
  /** The title is for screen readers only. */
  untitled?: boolean;
}

interface TableProps<Row> extends ComponentProps<'table'> {
  columns: Column<Row>[];
  rows: Row[];
  keyOf(row: Row): string;
}

const CELL = 'px-2 first:pl-gutter last:pr-gutter';

function TableRow<Row>({ row, columns }: { row: Row; columns: Column<Row>[] }): ReactNode {
  return (
    <tr className="relative border-t has-[[data-row-link]]:hover:bg-sunken">
      {columns.map(({ title, cell, className, numeric }) => (
        <td key={title} className={clsx(CELL, 'truncate py-1.5', numeric && 'text-right tabular-nums', className)}>
          {cell(row)}
        </td>
      ))}
    </tr>
  );
}

/** A live table updates several times a second, but only a few of its rows change. */
const MemoisedRow = memo(TableRow) as typeof TableRow;

export function Table<Row>({ columns, rows, keyOf, ...props }: TableProps<Row>): ReactNode {
  return (
    <table {...props} className="w-full table-fixed">
      <thead>
        <tr className="text-small">
          {columns.map(({ title, className, numeric, untitled }) => (
            <th
              key={title}
              scope="col"
              className={clsx(
                CELL,
                'h-8 whitespace-nowrap align-middle! font-normal text-faint!',
                numeric ? 'text-right' : 'text-left',
                className,
              )}
            >
              <span className={clsx(untitled && 'sr-only')}>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <MemoisedRow key={keyOf(row)} row={row} columns={columns} />
        ))}
      </tbody>
    </table>
  );
}

const COVERS_ROW =
  'outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-active focus-visible:after:outline-2 focus-visible:after:outline-solid';

/** Makes its whole row clickable. An element with its own tooltip needs `relative` to stay above the link. */
export function RowLink(props: ComponentProps<typeof Link>): ReactNode {
  return <Link prefetch={false} data-row-link {...props} className={COVERS_ROW} />;
}

export function RowButton(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" data-row-link {...props} className={clsx(COVERS_ROW, 'cursor-pointer')} />;
}
