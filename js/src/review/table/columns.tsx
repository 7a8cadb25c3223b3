/** The issue table's columns. The item and the class names get the room first. */

import type { ComponentChildren } from "preact";
import { count, percent } from "../../format";
import { longest, textWidth } from "../../names";
import type { Opinion, Row, Setup, Sort } from "../../protocol";
import { suggestion } from "../actions/outcome";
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
  /** Whether its cell has a line of its own, above the row's other cells. */
  isAbove?: boolean;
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
const [SCORE_WIDTH, LEGIBLE_NAME] = [92, 150];

function widthFor(texts: string[], least: number, most: number): number {
  const wanted = Math.ceil(textWidth(longest(texts))) + CELL_PADDING + 1;
  return Math.max(least, Math.min(wanted, most));
}

export function classColumnWidth(setup: Setup, width: number): number {
  const fixed = PICK_WIDTH + ROW_WIDTH + DECISION_WIDTH + (setup.hasPictures ? PICTURE_WIDTH : 0);
  const half = (pixels: number) => Math.floor(pixels / 2) - CELL_PADDING / 2;
  const besideScore = Math.max(half(width - fixed - SCORE_WIDTH), LEGIBLE_NAME);
  return widthFor(setup.classes, 82, Math.min(besideScore, half(width - fixed), 320));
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

const SUSPICION: TableColumn = {
  title: "Suspicion",
  sort: "error_probability",
  width: SCORE_WIDTH,
  isNumeric: true,
  cell: ({ opinion }) => (
    <>
      <span class="chance">{opinion && chance(opinion)}</span>
      <i
        class={opinion?.isIssue ? "flag on" : "flag"}
        title={opinion?.isIssue ? "Suspected" : undefined}
      />
      {opinion?.isIssue && <span class="offscreen">, suspected</span>}
    </>
  ),
};

const QUALITY: TableColumn = {
  title: "Quality",
  sort: "label_quality",
  width: 66,
  isNumeric: true,
  cell: ({ opinion }) => opinion?.quality?.toFixed(2) ?? "–",
};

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
    ...(item ? [{ ...item, width: 0, sort: undefined, isAbove: true }] : []),
    ...labelColumns(session, room),
  ];
  const decision: TableColumn = {
    title: "Decision",
    sort: "decision",
    width: DECISION_WIDTH,
    grows: !setup.tags,
    cell: (row, offset) => <DecisionCell session={session} row={row} offset={offset} />,
  };
  const spare = leading.reduce(
    (left, { width }) => left - width,
    room.width - PICK_WIDTH - DECISION_WIDTH,
  );
  const scores = session.isSample
    ? []
    : [SUSPICION, ...(session.showsMethod.value ? [QUALITY] : [])];
  // A score with no room goes beyond the decision, where scrolling still reaches it.
  const near = scores.splice(0, Math.max(0, Math.floor(spare / SCORE_WIDTH)));
  // A text gets the whole width, and the user's other columns lie beyond it.
  const left = spare - near.reduce((sum, { width }) => sum + width, 0);
  decision.width += Math.max(0, item && !setup.tags ? left : Math.min(left, 40));
  return [...leading, ...near, decision, ...scores, ...own.filter((column) => column !== item)];
}
