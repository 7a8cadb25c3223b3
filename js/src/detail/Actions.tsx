import { amend, decide, noteOn, onFirstClick } from "../review/deciding";
import type { Decision, Row } from "../review/protocol";
import type { Session } from "../review/session";
import { acceptName, rejectName, suggestion } from "../review/wording";
import { Button } from "../ui/Button";

function Note({ session, row }: { session: Session; row: Row }) {
  const verdict = session.verdict(row);
  const note = noteOn(session, row);
  // On an undecided row the note waits for the decision.
  const save = () => {
    if (verdict && note !== verdict.note) amend(session, row, verdict.decision, verdict.label);
  };
  return (
    <input
      class="note"
      aria-label="Note"
      aria-keyshortcuts="N"
      placeholder={verdict ? "Add a note (N)" : "Note, saved with the decision (N)"}
      maxLength={2000}
      value={note}
      onInput={(event) => {
        session.drafts.value = new Map(session.drafts.value).set(
          row.position,
          event.currentTarget.value,
        );
      }}
      onBlur={save}
    />
  );
}

export function Actions({ session, row }: { session: Session; row: Row }) {
  const { setup } = session;
  const picked = session.picked.value.size;
  const button = (decision: Decision, shortcut: string, name: string, look?: "primary") => (
    <Button
      shortcut={shortcut}
      look={look}
      disabled={!session.canDecide}
      onClick={onFirstClick(() => decide(session, decision))}
    >
      {name}
    </Button>
  );
  return (
    <div class="line actions">
      {(picked > 0 || suggestion(row)) &&
        button(
          "accept",
          "A",
          picked ? `Accept ${picked} picked` : acceptName(setup, row),
          "primary",
        )}
      {button("reject", "R", picked ? `Keep ${picked} picked` : rejectName(setup, row))}
      {!(setup.tags && picked) &&
        button("relabel", "L", setup.tags ? "Toggle a tag" : "Another class")}
      {button("exclude", "X", "Exclude")}
      {button("unsure", "U", "Unsure")}
      {!picked && <Note session={session} row={row} />}
    </div>
  );
}
