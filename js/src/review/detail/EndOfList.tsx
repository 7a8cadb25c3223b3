import { plural } from "../../format";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { onFirstClick } from "../actions/deciding";
import { nextStep } from "../actions/fixing";
import { firstUndecided, nextList } from "../actions/nextStep";
import type { Session } from "../state/session";

function summary(total: number, waiting: number): string {
  if (waiting) return `${plural(waiting, "row")} ${waiting === 1 ? "is" : "are"} still undecided.`;
  return total === 1 ? "Its one row is decided." : `All ${plural(total, "row")} are decided.`;
}

/** Takes the detail pane's place after the last row, so that a key too many decides nothing. */
export function EndOfList({ session }: { session: Session }) {
  const { waiting } = session;
  const checked = !waiting && session.isCheckingChanges ? nextStep(session) : undefined;
  const next = waiting ? firstUndecided(session) : checked ? checked.action : nextList(session);
  const isGood = checked ? checked.step > 1 : !waiting;
  return (
    <div class="panel stack detail end" role="group" aria-label="End of the list">
      <span class={isGood ? "badge good" : "badge muted"}>
        <Icon name={isGood ? "check" : "info"} />
      </span>
      <div aria-live="polite">
        <h2>{checked ? "The result of the check" : "End of the list"}</h2>
        {checked ? (
          <p class="result">{checked.text}</p>
        ) : (
          <p class="muted">{summary(session.listing.total, waiting)}</p>
        )}
      </div>
      {next && (
        <Button look="primary" waits={!session.isReady} onClick={onFirstClick(next.onClick)}>
          {next.name}
        </Button>
      )}
      <p class="muted small">
        <kbd>↑</kbd> returns to the last row · <kbd>Ctrl+Z</kbd> undoes
      </p>
    </div>
  );
}
