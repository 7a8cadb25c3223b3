import { useEffect, useState } from "preact/hooks";
import { count, plural } from "../../format";
import type { Candidate } from "../../protocol";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { onFirstClick } from "../actions/deciding";
import { RowPicture } from "../detail/Picture";
import { AllUnmatched } from "../header/Notices";
import type { Session } from "../state/session";
import { UNKNOWN } from "../state/undoHistory";
import { labelText } from "../wording";

function savedText({ decision, given, label }: Candidate): string {
  if (decision === null) return "a note";
  if (decision === "exclude") return `${given}: excluded`;
  if (decision === "unsure") return `${given}: unsure`;
  return given === label ? `${given}: kept` : `${given} → ${label}`;
}

function adopt(session: Session, rows: number[] | null, size: number): void {
  const description = `the adoption of ${plural(size, "saved decision")}`;
  session.outbox.add({ method: "adopt", params: { rows, size }, description });
  session.history.add(UNKNOWN);
}

function CandidateLine({ session, candidate }: { session: Session; candidate: Candidate }) {
  const { row } = candidate;
  return (
    <tr>
      <td>
        <p>
          <b>Row {candidate.name}</b> · {savedText(candidate)}
        </p>
        <p class="muted small">{[candidate.reviewer, candidate.note].filter(Boolean).join(": ")}</p>
      </td>
      <td>
        <p>
          <b>Row {row.name}</b> · {labelText(session.setup, row.given)}
        </p>
        <p class="muted small clip" title={row.cells.join(" · ")}>
          {session.setup.hasPictures && (
            <RowPicture session={session} position={row.position} alt="" look="thumbnail" />
          )}
          {row.cells.join(" · ")}
        </p>
      </td>
      <td>
        <Button
          label={`Adopt for row ${row.name}`}
          waits={!session.isReady}
          onClick={onFirstClick(() => adopt(session, [row.position], 1))}
        >
          Adopt
        </Button>
      </td>
    </tr>
  );
}

/** Saved decisions whose row is in doubt, each beside the row that it may be about. */
export function AdoptDialog({ session, close }: { session: Session; close(): void }) {
  const { waiting } = session.status.unmatched;
  const [candidates, setCandidates] = useState<Candidate[]>();
  useEffect(() => {
    if (waiting === 0) close();
    else session.bridge.request("candidates", {}).then(setCandidates, session.fail);
  }, [session, waiting]);
  const reasons = [...new Set(candidates?.map((candidate) => candidate.reason))];
  return (
    <Dialog title="Are these the same rows?" onClose={close} size="wide">
      <p class="muted">
        {reasons.length > 0 && `These decisions wait because ${reasons.join(", or ")}. `}
        Adopting applies them to the rows on the right. Undo takes it back.
      </p>
      <div class="pairs-to-adopt">
        <table class="fixed" aria-label="Waiting decisions">
          <thead>
            <tr>
              <th>Saved decision</th>
              <th>Row in this data</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {candidates?.map((candidate, place) => (
              <CandidateLine key={place} session={session} candidate={candidate} />
            ))}
          </tbody>
        </table>
      </div>
      <div class="line">
        <Button
          waits={!session.isReady}
          disabled={!candidates}
          onClick={onFirstClick(() => adopt(session, null, waiting))}
        >
          Adopt all {count(waiting)}
        </Button>
        <Button look="quiet" onClick={close}>
          Not now
        </Button>
        {candidates && candidates.length < waiting && (
          <span class="push muted small">
            The first {candidates.length} are shown; <AllUnmatched session={session} /> has all.
          </span>
        )}
      </div>
    </Dialog>
  );
}
