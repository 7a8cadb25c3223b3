import { useMemo } from "preact/hooks";
import { amend, decide, noteOn, onFirstClick } from "../review/deciding";
import { suggestion } from "../review/outcome";
import type { Decision, Row } from "../review/protocol";
import type { Session } from "../review/session";
import { acceptName, rejectName, unsureName, widthOf } from "../review/wording";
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
      placeholder="Note (N)"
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
  const button = (decision: Decision, shortcut: string, name: string, applies = true) => (
    <Button
      shortcut={shortcut}
      look={decision === "accept" ? "primary" : undefined}
      disabled={!session.isReady || !applies}
      onClick={onFirstClick(() => decide(session, decision))}
    >
      {name}
    </Button>
  );
  const verdict = session.verdict(row);
  const accept = picked ? `Accept ${picked} picked` : acceptName(setup, row, verdict);
  const name = useMemo(() => widthOf(setup.classes), [setup]);
  return (
    <div class="line actions" style={{ "--name": `${name}px` }}>
      <span class="outcomes">
        {row.opinion && button("accept", "A", accept, picked > 0 || Boolean(suggestion(row)))}
        {button("reject", "R", picked ? `Keep ${picked} picked` : rejectName(setup, row, verdict))}
      </span>
      {button(
        "relabel",
        "L",
        setup.tags ? "Toggle a tag" : "Another class",
        !(setup.tags && picked),
      )}
      {button("exclude", "X", "Exclude")}
      {button("unsure", "U", picked ? "Unsure" : unsureName(setup, row, verdict))}
      {!picked && <Note session={session} row={row} />}
    </div>
  );
}
