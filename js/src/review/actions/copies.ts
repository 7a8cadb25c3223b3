/** Deciding a whole group of copies at once. */

import { batch } from "@preact/signals";
import type { Label, Row, Verdict } from "../../protocol";
import type { Session } from "../state/session";
import { labelText } from "../wording";
import { moveToUndecided, send } from "./deciding";
import { isSame } from "./outcome";

type Member = Pick<Row, "position" | "given">;

/** The row's label now, with any decision that is still on its way. */
export function labelOf(session: Session, row: Member): Label {
  return session.verdictAt(row.position)?.label ?? row.given;
}

/** Those that the page knows of. The kernel decides the whole group. */
function members(session: Session, row: Row): Member[] {
  const listed = [...session.cache.rows.value.values()].filter(({ group }) => group === row.group);
  return [...listed, ...(session.cache.details.value.get(row.position)?.copies?.others ?? [])];
}

/** Gives the row this label, and its copies the same or else excludes them. */
export function decideGroup(session: Session, row: Row, label: Label, keepsCopies: boolean): void {
  if (!session.isReady || row.group === undefined) return;
  const verdicts = new Map<number, Verdict>();
  for (const { position, given } of members(session, row)) {
    const isCopy = position !== row.position;
    if (isCopy && !keepsCopies) verdicts.set(position, { decision: "exclude", label: given });
    else if (!isCopy || session.verdictAt(position)?.decision !== "exclude")
      verdicts.set(position, { decision: isSame(label, given) ? "reject" : "relabel", label });
  }
  const outcome = keepsCopies ? `all ${labelText(session.setup, label)}` : "copies excluded";
  const params = { row: row.position, label, keeps_copies: keepsCopies };
  batch(() => {
    const description = `row ${row.name} and its copies (${outcome})`;
    send(session, { method: "decide_group", params, description, verdicts });
    if (row.position === session.current?.position)
      moveToUndecided(session, session.cursor.value + 1);
  });
}

export function decideCurrentGroup(session: Session, keepsCopies: boolean): void {
  const row = session.current;
  if (row) decideGroup(session, row, labelOf(session, row), keepsCopies);
}

export function chooseForGroup(session: Session): void {
  const row = session.current;
  if (row?.group !== undefined && session.isReady && !session.setup.tags)
    session.openDialog({ kind: "class", target: { rows: [row] }, isForGroup: true });
}
