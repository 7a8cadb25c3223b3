/** Picking runs of rows, as in a file manager. */

import type { Row } from "../../protocol";
import type { Session } from "../state/session";

export function rowsBetween(session: Session, first: number, second: number): Row[] {
  const [from, to] = [Math.min(first, second), Math.max(first, second)];
  return [...session.cache.rows.value]
    .filter(([at]) => at >= from && at <= to)
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
}

/** Moves the cursor, and picks from where the run began. Going back gives rows up again. */
export function extendRun(session: Session, offset: number): void {
  const start = session.cursor.value;
  const isGoingOn = session.run?.end === start && session.run.picked === session.picked.value;
  const run = (isGoingOn && session.run) || { anchor: start, before: session.picked.value };
  session.moveTo(offset);
  const end = session.cursor.value;
  session.picked.value = run.before;
  session.pick(rowsBetween(session, run.anchor, end), true);
  session.run = { ...run, end, picked: session.picked.value };
}
