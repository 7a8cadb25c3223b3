import type { Decision, Row } from "../../protocol";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { decideCurrent, onFirstClick } from "../actions/deciding";
import { noteOn } from "../actions/notes";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";
import { acceptName, rejectName } from "../wording";
import { VerdictMark } from "./VerdictMark";

type Props = { session: Session; row: Row; offset: number };

export function DecisionCell({ session, row, offset }: Props) {
  if (session.verdict(row)) return <VerdictMark session={session} row={row} brief />;
  const button = (decision: Decision, name: string, label: string) => (
    <Button
      label={label}
      tabIndex={-1}
      waits={!session.isReady}
      onClick={(event) => {
        // The row's own click would bring the cursor back.
        event.stopPropagation();
        onFirstClick(() => {
          session.moveTo(offset);
          decideCurrent(session, decision);
        })(event);
      }}
    >
      {name}
    </Button>
  );
  const note = noteOn(session, row);
  return (
    <span class="quick">
      {suggestion(row) && button("accept", "Change", acceptName(session.setup, row, null))}
      {!row.options && button("reject", "Keep", rejectName(session.setup, row, null))}
      {note && (
        <span class="line muted" role="img" aria-label={`Note: ${note}`} title={note}>
          <Icon name="note" />
        </span>
      )}
    </span>
  );
}
