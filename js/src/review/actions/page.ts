/** The gallery's way of working: mark the exceptions, and decide the rest of the page at once. */

import { batch } from "@preact/signals";
import { plural } from "../../format";
import type { Row, Verdict } from "../../protocol";
import type { Session } from "../state/session";
import { moveToUndecided, record } from "./deciding";
import { outcomeOf } from "./outcome";
import { rowsBetween } from "./picking";

export function pageRows(session: Session): Row[] {
  const start = session.pageStart.value;
  return rowsBetween(session, start, start + session.setup.pageSize - 1);
}

export function toggleException(session: Session, row: Row): void {
  const marked = new Set(session.exceptions.value);
  if (!marked.delete(row.position)) marked.add(row.position);
  session.exceptions.value = marked;
}

/** The undecided rows that are no exception. One whose picture did not open was not looked at. */
export function restOfPage(session: Session): Row[] {
  return pageRows(session).filter(
    (row) =>
      !session.verdict(row) &&
      !session.exceptions.value.has(row.position) &&
      !session.pictures.at(row.position, "tile")?.problem,
  );
}

export function isPageDrawn(session: Session): boolean {
  const rest = restOfPage(session);
  return rest.length > 0 && rest.every((row) => session.pictures.at(row.position, "tile"));
}

export function canDecideRest(session: Session): boolean {
  const isSeen = isPageDrawn(session) && session.seenPage.value === session.pageStart.value;
  return session.isReady && !session.isAtEnd && isSeen && !session.isCheckingChanges;
}

/** Then goes to the first exception, or else to the next page. */
export function decideRest(session: Session, decision: "accept" | "reject"): void {
  if (!canDecideRest(session) || (decision === "accept" && session.isSample)) return;
  const verdicts = new Map<number, Verdict>();
  for (const row of restOfPage(session)) {
    const { label } = outcomeOf(session.setup, row, null, decision);
    verdicts.set(row.position, { decision, label });
  }
  const description = `${plural(verdicts.size, "row")} of a page`;
  batch(() => {
    record(session, verdicts, { description, isBulk: false });
    moveToUndecided(session, session.pageStart.value);
  });
}
