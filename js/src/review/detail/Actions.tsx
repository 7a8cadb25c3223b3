import type { Decision } from "../../protocol";
import { Button } from "../../ui/Button";
import { chooseOption, decide, onFirstClick } from "../actions/deciding";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";
import { acceptName, labelText, rejectName, unsureName } from "../wording";
import { NoteField } from "./NoteField";

const LONGEST_AT_FULL_SIZE = 32;

/** A long name that has to wrap does so at an underscore, and not in the middle of a word. */
function withBreaks(name: string) {
  return name
    .split("_")
    .flatMap((part, place) => (place ? ["_", <wbr key={place} />, part] : part));
}

/** Always there, and always the same size, so that no button moves from row to row. */
export function Actions({ session, hasNote = true }: { session: Session; hasNote?: boolean }) {
  const { setup, current: row } = session;
  if (!row) return <div class="actions" />;
  const picked = session.picked.value.size;
  const button = (decision: Decision, shortcut: string, name: string, applies = true) => (
    <Button
      shortcut={shortcut}
      look={decision === "accept" ? "primary" : undefined}
      waits={!session.isReady}
      disabled={!applies}
      onClick={onFirstClick(() => decide(session, decision))}
    >
      {withBreaks(name)}
    </Button>
  );
  const verdict = session.verdict(row);
  const options = row.options?.map((label) => labelText(setup, label));
  const accept = picked ? `Accept ${picked} picked` : acceptName(setup, row, verdict);
  const reject = picked ? `Keep ${picked} picked` : rejectName(setup, row, verdict);
  const isLong = (options ?? [accept, reject]).some((name) => name.length > LONGEST_AT_FULL_SIZE);
  return (
    <div class="line actions" role="group" aria-label="Decide">
      <span class={isLong ? "outcomes long" : "outcomes"}>
        {options?.map((name, place) => (
          <Button
            key={place}
            shortcut={String(place + 1)}
            waits={!session.isReady}
            onClick={onFirstClick(() => chooseOption(session, place))}
          >
            {withBreaks(name)}
          </Button>
        ))}
        {row.opinion && button("accept", "A", accept, picked > 0 || Boolean(suggestion(row)))}
        {!options && button("reject", "R", reject)}
      </span>
      <span class="cluster others">
        {button(
          "relabel",
          "L",
          setup.tags ? "Toggle a tag" : "Another class",
          !(setup.tags && picked),
        )}
        {button("exclude", "X", "Exclude")}
        {button("unsure", "U", picked ? "Unsure" : unsureName(setup, row, verdict))}
        {!picked && hasNote && <NoteField key={row.position} session={session} row={row} />}
      </span>
    </div>
  );
}
