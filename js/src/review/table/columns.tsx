/** The issue table's columns, in their order. */

import type { ComponentChildren } from "preact";
import { percent } from "../../format";
import type { Row, Sort } from "../../protocol";
import { suggestion } from "../actions/outcome";
import { Picture } from "../detail/Picture";
import type { Session } from "../state/session";
import { labelText, widthOf } from "../wording";
import { DecisionCell } from "./DecisionCell";
import { TagChips } from "./TagChips";

export interface TableColumn {
  title: string;
  sort?: Sort;
  /** A CSS length. Widths are fixed, so that nothing jumps when the page turns. */
  width: string;
  /** Whether it takes up any room that is left over. */
  grows?: boolean;
  isNumeric?: boolean;
  cell(row: Row, offset: number): ComponentChildren;
}

function widthFor(texts: string[], least: number, most: number): string {
  return `${Math.max(least, Math.min(widthOf(texts) + 26, most))}px`;
}

const text = (content: string, look?: string) => (
  <span class={look} title={content}>
    {content}
  </span>
);

function labelColumns(session: Session): TableColumn[] {
  const { setup } = session;
  if (setup.tags) {
    const cell = (row: Row) => <TagChips session={session} row={row} tabIndex={-1} />;
    return [{ title: "Tags", sort: "given_label", width: "200px", grows: true, cell }];
  }
  const width = `min(${widthFor(setup.classes, 68, 220)}, 16.5cqw)`;
  const given: TableColumn = {
    title: "Given",
    sort: "given_label",
    width,
    cell: (row) => text(labelText(setup, row.given), row.given.length ? undefined : "muted"),
  };
  const suggested: TableColumn = {
    title: "Suggested",
    sort: "suggested_label",
    width: `max(${width}, 96px)`,
    cell: (row) =>
      text(labelText(setup, row.opinion?.suggested ?? []), suggestion(row) ? "suggested" : "muted"),
  };
  return session.isSpotCheck ? [given] : [given, suggested];
}

const SCORES: TableColumn[] = [
  {
    title: "Quality",
    sort: "label_quality",
    width: "80px",
    isNumeric: true,
    cell: ({ opinion }) => opinion?.quality?.toFixed(2) ?? "–",
  },
  {
    title: "P(error)",
    sort: "error_probability",
    width: "84px",
    isNumeric: true,
    cell: ({ opinion }) => (
      <>
        {opinion?.errorProbability == null ? "–" : percent(opinion.errorProbability)}
        <i
          class={opinion?.isIssue ? "flag on" : "flag"}
          title={opinion?.isIssue ? "Flagged" : undefined}
        />
        {opinion?.isIssue && <span class="offscreen">, flagged</span>}
      </>
    ),
  },
];

export function tableColumns(session: Session): TableColumn[] {
  const { setup } = session;
  const own = setup.columns.map(
    (column, index): TableColumn => ({
      title: column.name,
      sort: column.number,
      width: column.isProse ? "130px" : widthFor([column.name], column.isNumeric ? 80 : 110, 180),
      grows: column.isProse,
      isNumeric: column.isNumeric,
      cell: (row) => text(row.cells[index] ?? ""),
    }),
  );
  const item = own.find((column) => column.grows);
  const picture: TableColumn = {
    title: "Item",
    width: "46px",
    cell: (row) =>
      row.thumbnail && <Picture picture={row.thumbnail} alt={`Row ${row.name}`} size="thumbnail" />,
  };
  const names = [...session.cache.rows.value.values()].map((row) => row.name);
  const leading: TableColumn[] = [
    {
      title: "Row",
      sort: "row",
      width: widthFor([...names, String(setup.totals.rows)], 58, 130),
      cell: (row) => text(row.name, "muted"),
    },
    ...(setup.hasPictures ? [picture] : []),
    ...(item ? [item] : []),
    ...labelColumns(session),
    ...(session.isSpotCheck ? [] : SCORES),
    {
      title: "Decision",
      sort: "decision",
      width: "clamp(98px, 16cqw, 140px)",
      grows: !item && !setup.tags,
      cell: (row, offset) => <DecisionCell session={session} row={row} offset={offset} />,
    },
  ];
  // The text gets enough of the room in view to be read before the user's other columns get any.
  const others = leading.filter((column) => column !== item).map(({ width }) => width);
  if (item) item.width = `clamp(${item.width}, 100cqw - 30px - ${others.join(" - ")}, 260px)`;
  const trailing = own.filter((column) => column !== item);
  return [...leading, ...trailing.map((column) => ({ ...column, grows: false }))];
}
