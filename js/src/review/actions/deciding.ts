/** Making decisions: shown at once, and marked as pending until the kernel has saved them. */

import { batch } from "@preact/signals";
import { type Params, uniqueId } from "../../bridge";
import { plural } from "../../format";
import type { Decision, Label, Row, Step, Verdict } from "../../protocol";
import type { Choosing, Session, Target } from "../state/session";
import { UNKNOWN } from "../state/undoHistory";
import { bulkName, verdictText } from "../wording";
import { type Outcome, outcomeOf, toggled } from "./outcome";

export interface BulkChoice {
  decision: Decision;
  /** The class to relabel to. */
  label?: Label;
  /** Narrows accepting or keeping to one tag. */
  onlyTag?: number;
  note: string;
}

export function sizeOf(target: Target): number {
  return "rows" in target ? target.rows.length : target.count;
}

type Deciding = "decide" | "decide_group";

/** Saves a decision that the page shows at once, and can take back by itself. */
export function send<M extends Deciding>(
  session: Session,
  item: {
    method: M;
    params: Omit<Params<M>, "seen" | "uid" | "rows" | "as_of" | "classes_key">;
    description: string;
    verdicts: Map<number, Verdict>;
  },
): void {
  const { description, verdicts } = item;
  const rows = [...verdicts.keys()];
  const asOf = rows.map((at) => session.knownAsOf(at));
  const params = { ...item.params, rows, as_of: asOf, classes_key: session.setup.classesKey };
  const before = new Map(rows.map((at) => [at, session.verdictAt(at)]));
  const uid = session.outbox.add({ ...item, params: params as Omit<Params<M>, "seen" | "uid"> });
  const { version } = session.listing;
  const offset = session.cache.firstOffset(verdicts) ?? session.cursor.value;
  const after = { undo: before, redo: verdicts };
  session.history.add({ uid, description, version, offset, after });
}

/** Sends the labels along, so that what is saved is what the page showed. */
export function record(
  session: Session,
  verdicts: Map<number, Verdict>,
  details: { description: string; isBulk: boolean; note?: string; tag?: number },
): void {
  const { description, isBulk, note, tag } = details;
  const [{ decision }] = [...verdicts.values()] as [Verdict];
  const labels = [...verdicts.values()].map(({ label }) => label);
  // Being a copy says nothing of a row's label, so it must not count as an error found.
  const bulk = isBulk || (decision === "exclude" && session.showsCopies);
  const params = { decision, labels, note, bulk, tag, blind: session.isCheckingChanges };
  send(session, { method: "decide", params, description, verdicts });
}

export function decideInBulk(session: Session, target: Target, choice: BulkChoice): void {
  if (!session.canDecide) return;
  const { setup } = session;
  const { decision, label, onlyTag, note } = choice;
  const name = bulkName(setup, decision, onlyTag).toLowerCase();
  const description = `${plural(sizeOf(target), "row")} (${name})`;
  if ("offer" in target) {
    const params = { offer: target.offer, decision, label, tag: onlyTag, note };
    session.outbox.add({ method: "decide_offer", params, description });
    session.history.add(UNKNOWN);
    return;
  }
  const verdicts = new Map<number, Verdict>();
  const loaded = new Map([...session.cache.rows.value.values()].map((row) => [row.position, row]));
  for (const picked of target.rows) {
    // A row that was picked before a sort may show another suggestion now.
    const row = loaded.get(picked.position) ?? picked;
    const outcome = outcomeOf(setup, row, session.verdict(row), decision, onlyTag);
    verdicts.set(row.position, { decision, label: label ?? outcome.label });
  }
  // A decision on one tag is no look at the row's others.
  const isBulk = verdicts.size > 1 || onlyTag !== undefined;
  record(session, verdicts, { description, note, isBulk, tag: onlyTag });
}

/** Decides one row, and stays on it. */
export function amend(session: Session, row: Row, verdict: Outcome): void {
  if (!session.canDecide) return;
  const description = `row ${row.name} (${verdictText(session.setup, row, verdict)})`;
  record(session, new Map([[row.position, verdict]]), { description, isBulk: false });
}

/** Decides the current row and moves on. Only a class that was chosen needs to be passed. */
export function decideCurrent(session: Session, decision: Decision, chosen?: Label): void {
  const row = session.current;
  if (!row || !session.isReady || (decision === "accept" && !row.opinion)) return;
  const verdict = session.verdict(row);
  const outcome = outcomeOf(session.setup, row, verdict, decision);
  batch(() => {
    amend(session, row, chosen ? { decision, label: chosen } : outcome);
    if (verdict) session.advanceTo(session.cursor.value + 1);
    else moveToUndecided(session, session.cursor.value + 1);
  });
}

/** Gives a sampled change the first or the second of its two labels. */
export function chooseOption(session: Session, place: number): void {
  const label = session.current?.options?.[place];
  if (label) decideCurrent(session, "relabel", label);
}

export function moveToUndecided(session: Session, from: number): void {
  for (let offset = from; offset < session.listing.total; offset++) {
    const row = session.cache.rows.value.get(offset);
    if (row && session.verdict(row)) continue;
    session.moveTo(offset);
    if (!row) session.ask("seek", { offset });
    return;
  }
  session.advanceTo(session.listing.total);
}

/** What a decision key or button does: the picked rows after a count, or else the current row. */
export function decide(session: Session, decision: Decision): void {
  const picked = [...session.picked.value.values()];
  const rows = picked.length ? picked : session.current ? [session.current] : [];
  if (!session.isReady || rows.length === 0) return;
  // The page does not know which of a sampled change's labels there is to keep.
  if (decision === "reject" && session.isCheckingChanges) return;
  if (decision === "relabel") {
    if (!session.setup.tags || !picked.length)
      session.openDialog({ kind: "class", target: { rows } });
  } else if (picked.length) session.openDialog({ kind: "bulk", target: { rows }, decision });
  else decideCurrent(session, decision);
}

export function toggleTag(session: Session, row: Row, tag: number): void {
  if (!session.isReady) return;
  const label = toggled(session.verdict(row)?.label ?? row.given, tag);
  amend(session, row, { decision: "relabel", label });
}

/** Opens a bulk decision on the picked rows, or else on a chosen list's undecided rows. */
export async function offerBulk(session: Session): Promise<void> {
  if (!session.isReady || session.isSample) return;
  const rows = [...session.picked.value.values()];
  if (rows.length) return session.openDialog({ kind: "bulk", target: { rows } });
  if (!session.isQueue) await offerList(session, {});
}

/** As `offerBulk`, for the list's undecided rows, or for just the `spare` copies among them. */
export async function offerList(
  session: Session,
  choice: Omit<Choosing, "target">,
  spare = false,
  kind: "bulk" | "class" = "bulk",
) {
  const offer = uniqueId();
  try {
    const count = await session.countOffer(offer, spare);
    if (count) session.openDialog({ kind, target: { offer, count, spare }, ...choice });
  } catch (error) {
    session.fail(error as Error);
  }
}

export function step(session: Session, kind: Step): void {
  const action = session.canDecide ? session.history.step(kind) : undefined;
  if (!action) return;
  // Where its rows are in another list, and what they show there, only the kernel can tell.
  if (action === UNKNOWN || action.version !== session.listing.version) {
    session.outbox.add({ method: "step", params: { kind }, description: `one ${kind}` });
    return;
  }
  batch(() => {
    session.outbox.add({
      method: "step",
      params: { kind, wanted: action.uid },
      description: `the ${kind} of ${action.description}`,
      verdicts: action.after[kind],
    });
    session.moveTo(action.offset);
  });
}

/** Ignores the second click of a double click, which would land on a row not yet seen. */
export function onFirstClick(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail < 2) action();
  };
}
