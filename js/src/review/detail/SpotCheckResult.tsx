import { count, plural } from "../../format";
import { Button } from "../../ui/Button";
import { onFirstClick } from "../actions/deciding";
import { nextList } from "../actions/nextStep";
import type { Session } from "../state/session";

/** What a finished spot check has shown. */
export function SpotCheckResult({ session }: { session: Session }) {
  const { low = 0, high = 0, sampleSize, awaitingCheck } = session.errorsLeft.value ?? {};
  const next = nextList(session);
  return (
    <div class="panel stack detail end finding" role="group" aria-label="End of the list">
      <div aria-live="polite">
        <h2>The result of the spot check</h2>
        {sampleSize && !awaitingCheck ? (
          <>
            <p class="figure">
              Between {count(low)} and {plural(high, "error")}
            </p>
            <p class="result">
              {high === 1 ? "is" : "are"} left in the labels, with 95% confidence, going by the{" "}
              {plural(sampleSize, "random row")} that you checked.
            </p>
          </>
        ) : (
          <p class="figure muted">Counting…</p>
        )}
      </div>
      {next && (
        <Button look="primary" waits={!session.isReady} onClick={onFirstClick(next.onClick)}>
          {next.name}
        </Button>
      )}
    </div>
  );
}
