import { focusHome, isComposing, isSpentMenu, isTyping, keyOf, stepOf } from "../keyboard";
import type { Decision, Row } from "../protocol";
import { reveal } from "../sight";
import { chooseForGroup, decideCurrentGroup } from "./actions/copies";
import { chooseOption, decide, offerBulk, step } from "./actions/deciding";
import { decideRest, toggleException } from "./actions/page";
import { extendRun } from "./actions/picking";
import { isCursorSeen, showCursor } from "./followCursor";
import { TILES_ACROSS } from "./gallery/Gallery";
import type { Session } from "./state/session";

export const DECISION_KEYS: Record<string, Decision> = {
  a: "accept",
  r: "reject",
  l: "relabel",
  x: "exclude",
  u: "unsure",
};

export const KEY_HELP = [
  ["A", "Change to the suggested label"],
  ["R", "Keep the given label"],
  ["1 2", "While checking changes: choose that label"],
  ["L", "Choose another class, or toggle a tag"],
  ["X", "Exclude the row from the corrected data"],
  ["U", "Unsure: come back to it later"],
  ["N", "Write a note, then Enter"],
  ["↓ ↑ J K", "Next or previous row"],
  ["PgDn PgUp", "Next or previous page"],
  ["Space", "Pick the row; Shift with ↓ ↑ picks a run"],
  ["B", "Decide the picked rows, or all of a chosen list"],
  ["S ⇧L", "Among copies: give them all this row's label, or another"],
  ["O", "Among copies: keep only this row"],
  ["Z", "Zoom the picture"],
  ["G", "Table or gallery, where Space marks an exception"],
  ["⇧A ⇧R", "In the gallery: accept or keep the rest of the page"],
  ["Ctrl+Z", "Undo; with Shift, redo (Cmd on a Mac)"],
  ["/", "Search"],
  ["?", "This help"],
] as const;

const WHY_NOT_READY = ".review [role=alert], .footer:has(.busy)";

/** A row that the page has been scrolled away from is shown first, and not decided. */
function ifSeen(session: Session, view: Element, action: () => void, part?: string): void {
  if (!session.isReady) reveal(view.querySelector(WHY_NOT_READY));
  else if (isCursorSeen(view, part)) action();
  else showCursor(view, part);
}

function move(session: Session, event: KeyboardEvent, rows: number): void {
  const start = session.cursor.value;
  if (event.shiftKey && session.current && !session.showsGallery.value)
    extendRun(session, start + rows);
  else if (rows < 0 || !session.isAtEnd) session.moveTo(start + rows);
  // Only a cursor that moves is followed.
  if (session.cursor.value === start) showCursor(event.currentTarget as Element);
}

function actionFor(session: Session, event: KeyboardEvent): (() => unknown) | undefined {
  const view = event.currentTarget as HTMLElement;
  const key = keyOf(event);
  const focus = (selector: string) => () => view.querySelector<HTMLElement>(selector)?.focus();
  const once = (action: () => unknown) => () => event.repeat || action();

  if (event.ctrlKey || event.metaKey) {
    const kind = stepOf(event);
    return kind && once(() => step(session, kind));
  }
  const decision = DECISION_KEYS[key];
  const isGallery = session.showsGallery.value;
  if (isGallery && event.shiftKey && (decision === "accept" || decision === "reject"))
    return once(() => ifSeen(session, view, () => decideRest(session, decision), ".gallery"));
  const forGroup = {
    s: () => decideCurrentGroup(session, true),
    o: () => decideCurrentGroup(session, false),
    l: event.shiftKey ? () => chooseForGroup(session) : undefined,
  }[key];
  if (forGroup && session.current?.group !== undefined && !isGallery)
    return once(() => ifSeen(session, view, forGroup));
  if (session.isCheckingChanges && /^(Digit|Numpad)[12]$/.test(event.code))
    return once(() =>
      ifSeen(session, view, () => chooseOption(session, Number(event.code.at(-1)) - 1)),
    );
  if (decision) return once(() => ifSeen(session, view, () => decide(session, decision)));

  const { pageSize } = session.setup;
  const { total } = session.listing;
  const steps = { arrowdown: 1, j: 1, arrowup: -1, k: -1, pagedown: pageSize, pageup: -pageSize };
  const tiles = { arrowright: 1, arrowleft: -1, arrowdown: TILES_ACROSS, arrowup: -TILES_ACROSS };
  const rows = { ...steps, ...(isGallery && tiles), home: -total, end: total }[key];
  if (rows) return () => move(session, event, rows);

  const row = session.current;
  const isPlain = !(event.target as Element).matches("button, input");
  const pick = (row: Row) =>
    isGallery
      ? toggleException(session, row)
      : session.pick([row], !session.picked.value.has(row.position));
  return {
    " ": row && isPlain ? () => pick(row) : undefined,
    g: once(() => session.setup.hasPictures && session.showGallery(!isGallery)),
    z: once(
      () =>
        row &&
        view.querySelector(".picture.large, .gallery") &&
        session.openDialog({ kind: "zoom" }),
    ),
    b: once(() => offerBulk(session)),
    n: focus(".note"),
    "/": focus("[type=search]"),
    "?": () => session.openDialog({ kind: "help" }),
    escape: () => session.pick([...session.picked.value.values()], false),
  }[key];
}

export function onReviewKey(session: Session, event: KeyboardEvent): void {
  // A held Enter would press the focused button again for each new row.
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (
    session.dialog.value ||
    event.altKey ||
    isComposing(event) ||
    !session.snapshot.value.showsRows
  )
    return;
  const target = event.target as Element;
  if (isTyping(event)) {
    // On a menu, Enter opens it.
    const isEntered = event.key === "Enter" && target.matches("input");
    if ((isEntered || event.key === "Escape") && !event.defaultPrevented) {
      event.preventDefault();
      focusHome(target);
    }
    return;
  }
  const action = actionFor(session, event);
  if (!action) return;
  event.preventDefault();
  if (isSpentMenu(target)) focusHome(target);
  action();
}
