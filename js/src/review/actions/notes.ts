/** Notes are actions of their own: they need no decision, and change none. */

import type { Row } from "../../protocol";
import type { Session } from "../state/session";
import { UNKNOWN } from "../state/undoHistory";

/** What the note field shows: what is being typed, else what is on its way, else what is saved. */
export function noteOn(session: Session, row: Row): string {
  const draft = session.draft.value;
  return draft?.row.position === row.position ? draft.text : sentNote(session, row);
}

export function saveDraft(session: Session): void {
  const draft = session.draft.peek();
  if (!draft) return;
  const { row, text } = draft;
  session.draft.value = null;
  if (text.trim() === sentNote(session, row).trim()) return;
  session.outbox.add({
    method: "note",
    params: { row: row.position, text },
    description: `the note on row ${row.name} (${text})`,
    verdicts: new Map(),
    note: { position: row.position, text },
  });
  session.history.add(UNKNOWN);
}

function sentNote({ outbox, cache }: Session, { position }: Row): string {
  const pending = outbox.items.value.findLast((item) => item.note?.position === position);
  return pending?.note?.text ?? cache.notes.value.get(position) ?? "";
}
