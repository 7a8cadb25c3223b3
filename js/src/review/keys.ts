import { focusHome, isTyping } from "../keyboard";
import { decide, offerBulk, step } from "./deciding";
import type { Decision } from "./protocol";
import type { Session } from "./session";

const DECISION_KEYS: Record<string, Decision> = {
  a: "accept",
  r: "reject",
  l: "relabel",
  x: "exclude",
  u: "unsure",
};

export const KEY_HELP = [
  ["A", "Accept the suggested label"],
  ["R", "Reject it, and keep the given label"],
  ["L", "Choose another class, or toggle a tag"],
  ["X", "Exclude the row from the corrected data"],
  ["U", "Unsure: come back to it later"],
  ["N", "Write a note, then Enter"],
  ["↓ ↑ J K", "Next or previous row"],
  ["PgDn PgUp", "Next or previous page"],
  ["Space", "Pick the row; Shift with ↓ ↑ picks a run"],
  ["B", "Decide the picked rows, or the whole list"],
  ["Ctrl+Z", "Undo; with Shift, redo (Cmd on a Mac)"],
  ["/", "Search"],
  ["?", "This help"],
] as const;

function isInSight(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Whether the current row can be seen. If the page has scrolled away from it, scrolls back. */
function bringIntoSight(view: Element): boolean {
  const places = [...view.querySelectorAll("tr.current, .detail")];
  if (places.some(isInSight)) return true;
  places[0]?.scrollIntoView({ block: "center" });
  return false;
}

function move(session: Session, event: KeyboardEvent, rows: number): void {
  const from = session.current;
  session.moveTo(session.cursor.value + rows);
  if (event.shiftKey && from && !session.isSpotCheck) {
    session.pick([from, session.current ?? from], true);
  }
}

function actionFor(session: Session, event: KeyboardEvent): (() => unknown) | undefined {
  const view = event.currentTarget as HTMLElement;
  const key = event.key.toLowerCase();
  const focus = (selector: string) => () => view.querySelector<HTMLElement>(selector)?.focus();
  const once = (action: () => unknown) => () => event.repeat || action();

  if (event.ctrlKey || event.metaKey) {
    const kind = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key] as "undo" | "redo";
    return kind && once(() => step(session, kind));
  }
  const decision = DECISION_KEYS[key];
  if (decision) return once(() => bringIntoSight(view) && decide(session, decision));

  const { pageSize } = session.setup;
  const { total } = session.listing;
  const steps = { arrowdown: 1, j: 1, arrowup: -1, k: -1, pagedown: pageSize, pageup: -pageSize };
  const rows = { ...steps, home: -total, end: total }[key];
  if (rows) return () => move(session, event, rows);

  const row = session.current;
  const canPick =
    row && !session.isSpotCheck && !(event.target as Element).matches("button, input");
  return {
    " ": canPick ? () => session.pick([row], !session.picked.value.has(row.position)) : undefined,
    b: once(() => offerBulk(session)),
    n: focus(".note"),
    "/": focus("[type=search]"),
    "?": () => {
      session.dialog.value = { kind: "help" };
    },
    escape: () => session.pick([...session.picked.value.values()], false),
  }[key];
}

export function onReviewKey(session: Session, event: KeyboardEvent): void {
  // A held Enter would press the focused button again for each new row.
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (session.dialog.value || event.altKey || !session.snapshot.value.showsRows) return;
  if (isTyping(event)) {
    const isDone = event.key === "Escape" || (event.key === "Enter" && !event.isComposing);
    if (isDone && !event.defaultPrevented && (event.target as Element).matches("input")) {
      event.preventDefault();
      focusHome(event.target as Element);
    }
    return;
  }
  const action = actionFor(session, event);
  if (!action) return;
  event.preventDefault();
  action();
}
