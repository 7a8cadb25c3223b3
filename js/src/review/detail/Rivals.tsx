/** The sides of a conflict, each with a button that settles it that way. */

import type { Rival, Row } from "../../protocol";
import { Button } from "../../ui/Button";
import { decideCurrent, onFirstClick } from "../actions/deciding";
import type { Session } from "../state/session";
import { verdictText } from "../wording";

export function Rivals({ session, row, rivals }: { session: Session; row: Row; rivals: Rival[] }) {
  const take = ({ decision, label }: Rival) => {
    session.visit(row);
    // The suggestion that they accepted may not be the one on this screen.
    decideCurrent(session, decision === "accept" ? "relabel" : decision, label);
  };
  return (
    <div class="aside small">
      <b class="danger">Reviewers disagree</b>
      <ul class="scrolls rivals" aria-label="Sides" tabIndex={0}>
        {rivals.map((rival, place) => (
          <li key={place}>
            <p>
              <b>{rival.reviewer}</b>: {verdictText(session.setup, row, rival)}
              {rival.note && <span class="muted"> ({rival.note})</span>}
            </p>
            <Button
              label={`Take ${rival.reviewer}'s decision`}
              waits={!session.isReady}
              onClick={onFirstClick(() => take(rival))}
            >
              Take
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
