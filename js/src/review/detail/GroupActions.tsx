import { useMemo } from "preact/hooks";
import { fitNames } from "../../names";
import type { Row } from "../../protocol";
import { Button } from "../../ui/Button";
import { chooseForGroup, decideCurrentGroup, labelOf } from "../actions/copies";
import { onFirstClick } from "../actions/deciding";
import type { Session } from "../state/session";
import { labelText } from "../wording";

/** The decisions on a row and all its copies. */
export function GroupActions({ session, row }: { session: Session; row: Row }) {
  const button = (shortcut: string, name: string, action: () => void, shown = name) => (
    <Button
      shortcut={shortcut}
      label={name}
      waits={!session.isReady}
      onClick={onFirstClick(action)}
    >
      {shown}
    </Button>
  );
  const { setup } = session;
  const names = useMemo(() => fitNames(setup.classes, 215, 12), [setup.classes]);
  const [whole, short] = [setup, { ...setup, classes: names }].map(
    (each) => `Label all “${labelText(each, labelOf(session, row))}”`,
  ) as [string, string];
  return (
    <div class="cluster small group-actions" role="group" aria-label="The whole group">
      {button("S", whole, () => decideCurrentGroup(session, true), short)}
      {!setup.tags && button("Shift+L", "Label all as…", () => chooseForGroup(session))}
      {button("O", "Keep only this row", () => decideCurrentGroup(session, false))}
    </div>
  );
}
