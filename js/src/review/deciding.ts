/** Making decisions: shown at once, and marked as pending until the kernel has saved them. */

import { batch } from "@preact/signals";
import { uniqueId } from "../bridge";
import { plural } from "../format";
import type { Decision, Label, Row, Verdict } from "./protocol";
import type { Session, Target } from "./session";
import { BULK_NAMES, suggestion, verdictText } from "./wording";

export function sizeOf(target: Target): number {
  return "rows" in target ? target.rows.length : target.count;
}

function outcome(row: Row, decision: Decision, label: Label, note: string): Verdict {
  const resulting = { accept: suggestion(row), relabel: label }[decision as string];
  return { decision, label: resulting ?? row.given, note };
}

export function record(
  session: Session,
  target: Target,
  decision: Decision,
  label: Label = [],
  note = "",
): void {
  if (!session.canDecide) return;
  const rows = "rows" in target ? target.rows : [];
  const [only] = rows.length === 1 ? rows : [];
  const description = only
    ? `row ${only.name} (${verdictText(session.setup, only, outcome(only, decision, label, note))})`
    : `${plural(sizeOf(target), "row")} (${BULK_NAMES[decision].toLowerCase()})`;
  const named = "offer" in target ? target.offer : rows.map((row) => row.position);
  session.outbox.add({
    method: "decide",
    params: { rows: named, decision, label, note },
    description,
    verdicts: new Map(rows.map((row) => [row.position, outcome(row, decision, label, note)])),
  });
}

export function noteOn(session: Session, row: Row): string {
  return session.drafts.value.get(row.position) ?? session.verdict(row)?.note ?? "";
}

/** Decides one row, with its note, and stays on it. */
export function amend(session: Session, row: Row, decision: Decision, label: Label = []): void {
  if (!session.canDecide) return;
  record(session, { rows: [row] }, decision, label, noteOn(session, row));
  session.drafts.value = new Map([...session.drafts.value].filter(([at]) => at !== row.position));
}

/** Decides the current row and moves on. */
export function decideCurrent(session: Session, decision: Decision, label: Label = []): void {
  const row = session.current;
  if (!row || !session.canDecide || (decision === "accept" && !row.opinion)) return;
  const isRevisit = session.verdict(row) !== null;
  batch(() => {
    amend(session, row, decision === "accept" && !suggestion(row) ? "reject" : decision, label);
    if (isRevisit) session.moveTo(session.cursor.value + 1);
    else moveToUndecided(session);
  });
}

function moveToUndecided(session: Session): void {
  for (let offset = session.cursor.value + 1; offset < session.listing.total; offset++) {
    const row = session.cache.rows.value.get(offset);
    if (row && session.verdict(row)) continue;
    session.moveTo(offset);
    if (!row) session.ask("seek", { offset });
    return;
  }
}

/** What a decision key or button does: the picked rows after a count, or else the current row. */
export function decide(session: Session, decision: Decision): void {
  const picked = [...session.picked.value.values()];
  const rows = picked.length ? picked : session.current ? [session.current] : [];
  if (!session.canDecide || rows.length === 0) return;
  if (decision === "relabel") {
    if (!session.setup.tags || !picked.length)
      session.dialog.value = { kind: "class", target: { rows } };
  } else if (picked.length) session.dialog.value = { kind: "bulk", target: { rows }, decision };
  else decideCurrent(session, decision);
}

export function toggleTag(session: Session, row: Row, tag: number): void {
  const tags = session.verdict(row)?.label ?? row.given;
  const toggled = tags.includes(tag) ? tags.filter((code) => code !== tag) : [...tags, tag];
  amend(
    session,
    row,
    "relabel",
    toggled.toSorted((a, b) => a - b),
  );
}

/** Opens a bulk decision on the picked rows, or else on every undecided row of the list. */
export async function offerBulk(session: Session): Promise<void> {
  if (!session.canDecide || session.isSpotCheck) return;
  const rows = [...session.picked.value.values()];
  const offer = uniqueId();
  const params = { offer, version: session.listing.version };
  try {
    const count = rows.length || (await session.bridge.request<number>("offer", params));
    if (count)
      session.dialog.value = { kind: "bulk", target: rows.length ? { rows } : { offer, count } };
  } catch (error) {
    session.fail(error as Error);
  }
}

export function step(session: Session, kind: "undo" | "redo"): void {
  if (!session.canDecide) return;
  session.outbox.add({ method: "step", params: { kind }, description: `one ${kind}` });
}

/** Ignores the second click of a double click, which would land on a row not yet seen. */
export function onFirstClick(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    event.stopPropagation();
    if (event.detail < 2) action();
  };
}
