import type { Row } from "../../protocol";
import { Button } from "../../ui/Button";
import { chooseForGroup, decideCurrentGroup, labelOf } from "../actions/copies";
import { onFirstClick } from "../actions/deciding";
import type { Session } from "../state/session";
import { labelText } from "../wording";

/** The decisions on a row and all its copies. */
export function GroupActions({ session, row }: { session: Session; row: Row }) {
  const button = (shortcut: string, name: string, action: () => void) => (
    <Button
      shortcut={shortcut}
      label={name}
      disabled={!session.isReady}
      onClick={onFirstClick(action)}
    >
      {name}
    </Button>
  );
  const label = labelText(session.setup, labelOf(session, row));
  return (
    <div class="cluster small group-actions" role="group" aria-label="The whole group">
      {button("S", `Label all “${label}”`, () => decideCurrentGroup(session, true))}
      {!session.setup.tags && button("Shift+L", "Label all as…", () => chooseForGroup(session))}
      {button("O", "Keep only this row", () => decideCurrentGroup(session, false))}
    </div>
  );
}
