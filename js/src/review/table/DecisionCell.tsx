import type { Decision, Row } from "../../protocol";
import { Button } from "../../ui/Button";
import { Icon, type IconName } from "../../ui/Icon";
import { decideCurrent, onFirstClick } from "../actions/deciding";
import { noteOn } from "../actions/notes";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";
import { acceptName, rejectName } from "../wording";
import { VerdictMark } from "./VerdictMark";

type Props = { session: Session; row: Row; offset: number };

export function DecisionCell({ session, row, offset }: Props) {
  if (session.verdict(row)) return <VerdictMark session={session} row={row} brief />;
  const button = (decision: Decision, icon: IconName, label: string) => (
    <Button
      icon={icon}
      label={label}
      look="plain"
      tabIndex={-1}
      disabled={!session.isReady}
      onClick={(event) => {
        // The row's own click would bring the cursor back.
        event.stopPropagation();
        onFirstClick(() => {
          session.moveTo(offset);
          decideCurrent(session, decision);
        })(event);
      }}
    />
  );
  const note = noteOn(session, row);
  const hasSuggestion = suggestion(row) !== undefined;
  return (
    <span class="cluster quick">
      {hasSuggestion && button("accept", "check", acceptName(session.setup, row, null))}
      {button("reject", hasSuggestion ? "close" : "keep", rejectName(session.setup, row, null))}
      {note && (
        <span class="line muted" role="img" aria-label={`Note: ${note}`} title={note}>
          <Icon name="note" />
        </span>
      )}
    </span>
  );
}
