/** The issue table's columns. The item and the class names get the room first. */

import type { ComponentChildren } from "preact";
import { count, percent } from "../../format";
import { longest, textWidth } from "../../names";
import type { Opinion, Row, Setup, Sort } from "../../protocol";
import { suggestion } from "../actions/outcome";
import { pageRows } from "../actions/page";
import { RowPicture } from "../detail/Picture";
import type { Session } from "../state/session";
import { labelText, optionsText } from "../wording";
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

interface Room {
  width: number;
  nameWidth: number;
  /** The classes, cut to fit. */
  names: string[];
}

export const [PICK_WIDTH, CELL_PADDING] = [28, 12];
const [ROW_WIDTH, DECISION_WIDTH, PICTURE_WIDTH, LEAST_PROSE] = [52, 116, 40, 170];

function widthFor(texts: string[], least: number, most: number): number {
  const wanted = Math.ceil(textWidth(longest(texts))) + CELL_PADDING + 1;
  return Math.max(least, Math.min(wanted, most));
}

export function classColumnWidth(setup: Setup, width: number): number {
  const item = setup.columns.some((column) => column.isProse) ? LEAST_PROSE : 0;
  const fixed = PICK_WIDTH + ROW_WIDTH + DECISION_WIDTH + (setup.hasPictures ? PICTURE_WIDTH : 0);
  return widthFor(setup.classes, 82, Math.min(Math.floor((width - fixed - item) / 2), 320));
}

const text = (content: string, look?: string, whole = content) => (
  <span class={look} title={whole}>
    {content}
  </span>
);

function labelColumns(session: Session, room: Room): TableColumn[] {
  const { setup } = session;
  const { nameWidth: width, names } = room;
  if (session.isCheckingChanges) {
    const cell = ({ options = [] }: Row) =>
      text(optionsText({ ...setup, classes: names }, options), "", optionsText(setup, options));
    return [{ title: "Labels", width: 2 * width, cell }];
  }
  if (setup.tags) {
    const cell = (row: Row) => <TagChips session={session} row={row} names={names} tabIndex={-1} />;
    return [
      {
        title: "Tags",
        sort: "given_label",
        width: Math.min(220, room.width / 3),
        grows: true,
        cell,
      },
    ];
  }
  const name = (label: number[], isMuted: boolean, look?: string) =>
    text(
      labelText({ ...setup, classes: names }, label),
      isMuted ? "muted" : look,
      labelText(setup, label),
    );
  const given: TableColumn = {
    title: session.isSample ? "Label" : "Given",
    sort: "given_label",
    width,
    cell: (row) => name(row.given, row.given.length === 0),
  };
  const suggested: TableColumn = {
    title: "Suggested",
    sort: "suggested_label",
    width,
    cell: (row) => name(row.opinion?.suggested ?? [], !suggestion(row), "suggested"),
  };
  return session.isSample ? [given] : [given, suggested];
}

function chance({ errorProbability, rank }: Opinion): string {
  if (errorProbability !== null) return percent(errorProbability);
  return rank ? `#${count(rank)}` : "–";
}

const [QUALITY, PROBABILITY]: [TableColumn, TableColumn] = [
  {
    title: "Quality",
    sort: "label_quality",
    width: 66,
    isNumeric: true,
    cell: ({ opinion }) => opinion?.quality?.toFixed(2) ?? "–",
  },
  {
    title: "P(error)",
    sort: "error_probability",
    width: 78,
    isNumeric: true,
    cell: ({ opinion }) => (
      <>
        <span class="chance">{opinion && chance(opinion)}</span>
        <i
          class={opinion?.isIssue ? "flag on" : "flag"}
          title={opinion?.isIssue ? "Flagged" : undefined}
        />
        {opinion?.isIssue && <span class="offscreen">, flagged</span>}
      </>
    ),
  },
];

export function tableColumns(session: Session, room: Room): TableColumn[] {
  const { setup } = session;
  const own = setup.columns.map(
    (column, index): TableColumn => ({
      title: column.name,
      sort: column.number,
      width: column.isProse
        ? LEAST_PROSE
        : widthFor([column.name], column.isNumeric ? 80 : 110, 180),
      isNumeric: column.isNumeric,
      cell: (row) => text(row.cells[index] ?? ""),
    }),
  );
  const item = own[setup.columns.findIndex((column) => column.isProse)];
  const picture: TableColumn = {
    title: "Item",
    width: PICTURE_WIDTH,
    cell: ({ position, name }) => (
      <RowPicture session={session} position={position} alt={`Row ${name}`} look="thumbnail" />
    ),
  };
  const names = [...session.cache.rows.value.values()].map((row) => row.name);
  const leading: TableColumn[] = [
    {
      title: "Row",
      sort: "row",
      width: widthFor([...names, String(setup.totals.rows)], ROW_WIDTH, room.width / 8),
      cell: (row) => text(row.name, "muted"),
    },
    ...(setup.hasPictures ? [picture] : []),
    ...(item ? [item] : []),
    ...labelColumns(session, room),
  ];
  const decision: TableColumn = {
    title: "Decision",
    sort: "decision",
    width: DECISION_WIDTH,
    grows: !item && !setup.tags,
    cell: (row, offset) => <DecisionCell session={session} row={row} offset={offset} />,
  };
  let spare = leading.reduce(
    (left, { width }) => left - width,
    room.width - PICK_WIDTH - DECISION_WIDTH,
  );
  // A score with no room goes beyond the decision, where scrolling still reaches it.
  const [near, far]: [TableColumn[], TableColumn[]] = [[], []];
  const isRanked = pageRows(session).every((row) => row.opinion?.errorProbability == null);
  const suspicion = isRanked ? { ...PROBABILITY, title: "Rank" } : PROBABILITY;
  for (const score of session.isSample ? [] : [suspicion, QUALITY]) {
    const fits = spare - score.width >= (item ? LEAST_PROSE * (near.length + 0.5) : 0);
    (fits ? near : far).unshift(score);
    if (fits) spare -= score.width;
  }
  const widened = Math.max(0, Math.min(spare - (item ? LEAST_PROSE : 0), 40));
  decision.width += widened;
  if (item)
    Object.assign(item, { grows: !setup.tags, width: Math.max(60, item.width + spare - widened) });
  return [...leading, ...near, decision, ...far, ...own.filter((column) => column !== item)];
}
