import { plural } from "../../format";
import { Button } from "../../ui/Button";
import { Link } from "../../ui/Link";
import { Notice } from "../../ui/Notice";
import { spotCheck } from "../actions/nextStep";
import type { Session } from "../state/session";

const NOTHING = "There may be nothing to find";

const DISCONNECTED = {
  lost: "The kernel has stopped, so no more decisions can be made. Run the notebook again to go on.",
  offline: `The server cannot be reached, so no decisions can be made until it is back. If it has
    stopped, start it and `,
};

/** Shown beside the decision buttons, where the reviewer is looking. */
export function Trouble({ session }: { session: Session }) {
  const { outbox, bridge } = session;
  const connection = bridge.connection.value;
  const unsaved = outbox.items.value.map((item) => item.description).join("; ");
  if (connection === "lost" || connection === "offline") {
    return (
      <Notice tone="error">
        {DISCONNECTED[connection]}
        {connection === "offline" &&
          (session.isStandalone ? "open the new address that it prints." : "reload the page.")}{" "}
        {unsaved ? <b>Not saved: {unsaved}.</b> : "Every decision was saved."}
      </Notice>
    );
  }
  if (outbox.error) {
    return (
      <Notice tone="error">
        <div class="line">
          <p>
            <b>Not saved: {unsaved}.</b> {outbox.error}
          </p>
          <Button onClick={() => outbox.retry()}>Try again</Button>
          <Button onClick={() => outbox.discard()}>Discard</Button>
        </div>
      </Notice>
    );
  }
  return session.error.value ? <Notice tone="error">{session.error.value}</Notice> : null;
}

/** Where the whole list is. */
export function AllUnmatched({ session }: { session: Session }) {
  return session.isStandalone ? (
    <>the download that has the decisions</>
  ) : (
    <code>review.unmatched</code>
  );
}

function Unmatched({ session }: { session: Session }) {
  const { total, waiting, files, cause } = session.status.unmatched;
  if (total === 0) return null;
  const is = total === 1 ? "is" : "are";
  const state = waiting
    ? `may be about this data, and ${is} not applied yet`
    : "could not be applied";
  const look = () => session.openDialog({ kind: "adopt" });
  return (
    <Notice tone={waiting || cause ? "warning" : "info"}>
      {plural(total, "saved decision")} in {files.join(" and ")} {state}. {cause && `${cause} `}
      {waiting > 0 ? (
        <Link name={`Look at ${plural(waiting, "likely pair")}`} onClick={look} />
      ) : (
        <>
          Nothing is lost: see <AllUnmatched session={session} />.
        </>
      )}
    </Notice>
  );
}

/** Says what a run of right labels means, until a spot check has been drawn to settle it. */
export function NothingFound({ session }: { session: Session }) {
  const { falseAlarms } = session.status;
  const figures = session.errorsLeft.value;
  if (!falseAlarms || session.isSample || !figures?.high || figures.sampleSize) return null;
  const { name, onClick } = spotCheck(session, "Start a spot check");
  return (
    <div class="nothing-found" role="group" aria-label={NOTHING} aria-live="polite">
      <Notice>
        <p>
          <b>{NOTHING}.</b> All {plural(falseAlarms, "suspected row")} checked so far had the right
          label: they may just be hard to predict. To find out, judge some rows drawn at random.
        </p>
        <Button look="primary" onClick={onClick}>
          {name}
        </Button>
      </Notice>
    </div>
  );
}

export function Notices({ session }: { session: Session }) {
  const { caveat, conflicts } = session.status;
  const dismissed = session.dismissedWarnings;
  const warnings = session.status.warnings.filter((text) => !dismissed.value.includes(text));
  const dismiss = (text: string) => {
    dismissed.value = [...dismissed.value, text];
  };
  const listConflicts = () => {
    session.ask("select", { scope: "all" });
    session.ask("change", { decision: "conflict" });
  };
  if (!(warnings.length || caveat || conflicts || session.status.unmatched.total)) return null;
  return (
    <div class="notices scrolls small" tabIndex={0} role="group" aria-label="Notices">
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          <p>{warning}</p>
          <Button icon="close" label="Dismiss" onClick={() => dismiss(warning)} />
        </Notice>
      ))}
      {caveat && <Notice>{caveat}</Notice>}
      <Unmatched session={session} />
      {conflicts > 0 && (
        <Notice tone="warning">
          Reviewers disagree on {plural(conflicts, "row")}. Decide each again to settle it.{" "}
          <Link name="List the conflicts" onClick={listConflicts} />
        </Notice>
      )}
    </div>
  );
}
