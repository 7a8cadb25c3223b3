import { useMemo } from "preact/hooks";
import { keepFocusHome } from "../../keyboard";
import { fitNames } from "../../names";
import type { Row, Sort } from "../../protocol";
import { rove } from "../../ui/behaviour/roving";
import { Icon } from "../../ui/Icon";
import { extendRun, rowsBetween } from "../actions/picking";
import type { Session } from "../state/session";
import {
  CELL_PADDING,
  classColumnWidth,
  PICK_WIDTH,
  type TableColumn,
  tableColumns,
} from "./columns";

function lookOf({ isAbove, isNumeric }: TableColumn): string | undefined {
  return isAbove ? "above" : isNumeric ? "numeric" : undefined;
}

function Heading({ session, column }: { session: Session; column: TableColumn }) {
  const { sort: sortedBy, descending } = session.query;
  const sort = session.isSample ? undefined : column.sort;
  const isSorted = sort === sortedBy;
  const sortBy = (by: Sort) =>
    session.ask("change", {
      sort: by,
      descending: isSorted ? !descending : by === "error_probability",
    });
  return (
    <th
      scope="col"
      class={lookOf(column)}
      style={{ width: column.grows ? undefined : `${column.width}px` }}
      aria-sort={isSorted ? (descending ? "descending" : "ascending") : undefined}
      onClick={() => sort === undefined || sortBy(sort)}
    >
      {sort === undefined ? (
        column.title
      ) : (
        <button type="button" title={`Sort by ${column.title}`} tabIndex={sort === "row" ? 0 : -1}>
          <span class="clip">{column.title}</span>
          {isSorted && <Icon name={descending ? "down" : "up"} />}
        </button>
      )}
    </th>
  );
}

function Pick({ session, rows, label }: { session: Session; rows: Row[]; label: string }) {
  if (session.isSample) return null;
  const isPicked = rows.length > 0 && rows.every((row) => session.picked.value.has(row.position));
  // Not on change: by then the click has moved the cursor, and the redraw has reset the box.
  return (
    <input
      type="checkbox"
      aria-label={label}
      tabIndex={-1}
      checked={isPicked}
      onClick={() => session.pick(rows, !isPicked)}
    />
  );
}

export function IssueGrid({ session, width }: { session: Session; width: number }) {
  const { total } = session.listing;
  const start = session.pageStart.value;
  const size = Math.min(session.setup.pageSize, total - start);
  const { classes } = session.setup;
  const nameWidth = useMemo(() => classColumnWidth(session.setup, width), [session.setup, width]);
  const names = useMemo(() => fitNames(classes, nameWidth - CELL_PADDING), [classes, nameWidth]);
  const columns = tableColumns(session, { width, nameWidth, names });

  const above = columns.findIndex((column) => column.isAbove);
  const widthUpTo = (end: number) =>
    columns.slice(0, end).reduce((sum, column) => sum + column.width, PICK_WIDTH);

  const line = (offset: number) => {
    const rows = session.cache.rows.value;
    const row = rows.get(offset);
    const click = (event: MouseEvent) => {
      if (event.shiftKey) extendRun(session, offset);
      else session.moveTo(offset);
    };
    return (
      <tr
        key={offset - start}
        id={`row-${offset}`}
        class={offset === session.cursor.value ? "current" : undefined}
        data-starts-group={
          (offset > start && row?.group !== rows.get(offset - 1)?.group) || undefined
        }
        aria-rowindex={offset + 2}
        aria-selected={row && session.picked.value.has(row.position)}
        onClick={click}
      >
        <td role="gridcell">
          {row && <Pick session={session} rows={[row]} label={`Pick row ${row.name}`} />}
        </td>
        {columns.map((column, index) => (
          <td key={index} role="gridcell" class={lookOf(column)}>
            {row ? column.cell(row, offset) : index === 0 && "…"}
          </td>
        ))}
      </tr>
    );
  };

  // A tick must not take the keys, nor a click with Shift select text.
  const onMouseDown = (event: MouseEvent) => {
    if (event.shiftKey || (event.target as Element).matches("input")) keepFocusHome(event);
  };
  return (
    <table
      class={above < 0 ? "fixed" : "fixed two-lines"}
      role="grid"
      aria-label="Label issues"
      aria-multiselectable="true"
      aria-rowcount={total + 1}
      aria-activedescendant={
        session.cursor.value < total ? `row-${session.cursor.value}` : undefined
      }
      tabIndex={0}
      data-home
      style={{
        minWidth: `${widthUpTo(columns.length)}px`,
        "--above": `${width - widthUpTo(above) - CELL_PADDING}px`,
      }}
      onMouseDown={onMouseDown}
    >
      <thead onKeyDown={(event) => rove(event, { ArrowRight: 1, ArrowLeft: -1 })}>
        <tr aria-rowindex={1}>
          <th scope="col" style={{ width: `${PICK_WIDTH}px` }}>
            <Pick
              session={session}
              rows={rowsBetween(session, start, start + size - 1)}
              label="Pick this page"
            />
          </th>
          {columns.map((column, index) => (
            <Heading key={index} session={session} column={column} />
          ))}
        </tr>
      </thead>
      <tbody>{Array.from({ length: size }, (_, index) => line(start + index))}</tbody>
    </table>
  );
}
