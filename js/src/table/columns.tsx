/** The issue table's columns, in their order. */

import type { ComponentChildren } from "preact";
import { Picture } from "../detail/Picture";
import { percent } from "../format";
import type { Row, Sort } from "../review/protocol";
import type { Session } from "../review/session";
import { labelText, suggestion } from "../review/wording";
import { DecisionCell } from "./DecisionCell";
import { TagChips } from "./TagChips";

export interface TableColumn {
  title: string;
  sort?: Sort;
  /** In pixels. Widths are fixed, so that nothing jumps when the page turns. */
  width: number;
  /** Whether it takes up any room that is left over. */
  grows?: boolean;
  isNumeric?: boolean;
  cell(row: Row, offset: number): ComponentChildren;
}

function widthFor(texts: string[], least: number, most: number): number {
  const longest = texts.reduce((length, text) => Math.max(length, text.length), 0);
  return Math.max(least, Math.min(7 * longest + 30, most));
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
    return [{ title: "Tags", sort: "given_label", width: 240, grows: true, cell }];
  }
  const width = widthFor(setup.classes, 72, 170);
  const given: TableColumn = {
    title: "Given",
    sort: "given_label",
    width,
    cell: (row) => text(labelText(setup, row.given), row.given.length ? undefined : "muted"),
  };
  const suggested: TableColumn = {
    title: "Suggested",
    sort: "suggested_label",
    width: Math.max(width, 96),
    cell: (row) =>
      text(labelText(setup, row.opinion?.suggested ?? []), suggestion(row) ? "suggested" : "muted"),
  };
  return session.isSpotCheck ? [given] : [given, suggested];
}

const SCORES: TableColumn[] = [
  {
    title: "Quality",
    sort: "label_quality",
    width: 76,
    isNumeric: true,
    cell: ({ opinion }) => opinion?.quality?.toFixed(2) ?? "–",
  },
  {
    title: "P(error)",
    sort: "error_probability",
    width: 88,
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
      width: column.isProse ? 180 : widthFor([column.name], column.isNumeric ? 80 : 110, 180),
      grows: column.isProse,
      isNumeric: column.isNumeric,
      cell: (row) => text(row.cells[index] ?? ""),
    }),
  );
  const item = own.find((column) => column.grows);
  const picture: TableColumn = {
    title: "Item",
    width: 50,
    cell: (row) =>
      row.thumbnail && <Picture picture={row.thumbnail} alt={`Row ${row.name}`} size="thumbnail" />,
  };
  const names = [...session.cache.rows.value.values()].map((row) => row.name);
  return [
    {
      title: "Row",
      sort: "row",
      width: widthFor([...names, String(setup.totals.rows)], 60, 130),
      cell: (row) => text(row.name, "muted"),
    },
    ...(setup.hasPictures ? [picture] : []),
    ...(item ? [item] : []),
    ...labelColumns(session),
    ...(session.isSpotCheck ? [] : SCORES),
    {
      title: "Decision",
      sort: "decision",
      width: 140,
      grows: !item && !setup.tags,
      cell: (row, offset) => <DecisionCell session={session} row={row} offset={offset} />,
    },
    ...own.filter((column) => column !== item).map((column) => ({ ...column, grows: false })),
  ];
}
