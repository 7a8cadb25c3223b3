import { useEffect, useState } from "preact/hooks";
import type { Row } from "../../protocol";
import { noteOn, saveDraft } from "../actions/notes";
import type { Session } from "../state/session";

const PAUSE_MS = 2000;

/** Saves when the reviewer leaves it or pauses. Give it the row as its key. */
export function NoteField({ session, row }: { session: Session; row: Row }) {
  // The kernel trims a saved note, which must not eat the space that was just typed.
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => saveDraft(session), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [session, typed]);
  useEffect(() => () => saveDraft(session), [session]);
  return (
    <input
      class="note"
      aria-label="Note"
      aria-keyshortcuts="N"
      title="Note (N)"
      placeholder="Note"
      maxLength={2000}
      value={typed ?? noteOn(session, row)}
      onInput={({ currentTarget: { value } }) => {
        setTyped(value);
        session.draft.value = { row, text: value };
      }}
      onBlur={() => {
        saveDraft(session);
        setTyped(undefined);
      }}
    />
  );
}
