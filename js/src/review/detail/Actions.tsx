import { useMemo } from "preact/hooks";
import type { Decision, Row } from "../../protocol";
import { Button } from "../../ui/Button";
import { decide, onFirstClick } from "../actions/deciding";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";
import { acceptName, rejectName, unsureName, widthOf } from "../wording";
import { NoteField } from "./NoteField";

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
      {!picked && <NoteField key={row.position} session={session} row={row} />}
    </div>
  );
}
