import { useEffect, useState } from "preact/hooks";
import { Picture } from "../detail/Picture";
import { count, plural } from "../format";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { onFirstClick } from "./deciding";
import type { Pair } from "./protocol";
import type { Session } from "./session";
import { UNKNOWN } from "./undoHistory";
import { labelText } from "./wording";

function savedText({ decision, given, label }: Pair): string {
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

function PairLine({ session, pair }: { session: Session; pair: Pair }) {
  const { row } = pair;
  return (
    <tr>
      <td>
        <p>
          <b>Row {pair.name}</b> · {savedText(pair)}
        </p>
        <p class="muted small">{[pair.reviewer, pair.note].filter(Boolean).join(": ")}</p>
      </td>
      <td>
        <p>
          <b>Row {row.name}</b> · {labelText(session.setup, row.given)}
        </p>
        <p class="muted small clip" title={row.cells.join(" · ")}>
          {row.thumbnail && <Picture picture={row.thumbnail} alt="" size="thumbnail" />}
          {row.cells.join(" · ")}
        </p>
      </td>
      <td>
        <Button
          label={`Adopt for row ${row.name}`}
          disabled={!session.isReady}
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
  const [pairs, setPairs] = useState<Pair[]>();
  useEffect(() => {
    if (waiting === 0) close();
    else session.bridge.request<Pair[]>("pairs").then(setPairs, session.fail);
  }, [session, waiting]);
  const reasons = [...new Set(pairs?.map((pair) => pair.reason))];
  return (
    <Dialog title="Are these the same rows?" onClose={close} isWide>
      <p class="muted">
        {reasons.length > 0 && `These decisions wait because ${reasons.join(", or ")}. `}
        Adopting applies them to the rows on the right. Undo takes it back.
      </p>
      <div class="pairs-to-adopt">
        <table aria-label="Waiting decisions">
          <thead>
            <tr>
              <th>Saved decision</th>
              <th>Row in this data</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {pairs?.map((pair, place) => (
              <PairLine key={place} session={session} pair={pair} />
            ))}
          </tbody>
        </table>
      </div>
      <div class="line">
        <Button
          disabled={!session.isReady || !pairs}
          onClick={onFirstClick(() => adopt(session, null, waiting))}
        >
          Adopt all {count(waiting)}
        </Button>
        <Button look="quiet" onClick={close}>
          Not now
        </Button>
        {pairs && pairs.length < waiting && (
          <span class="push muted small">
            The first {pairs.length} are shown; <code>review.unmatched</code> has all.
          </span>
        )}
      </div>
    </Dialog>
  );
}
