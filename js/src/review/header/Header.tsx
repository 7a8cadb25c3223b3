import type { ComponentChildren } from "preact";
import { count, percent, plural } from "../../format";
import { focusHome } from "../../keyboard";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Link } from "../../ui/Link";
import { step } from "../actions/deciding";
import type { Session } from "../state/session";
import { ErrorsLeft } from "./ErrorsLeft";

function SaveState({ session }: { session: Session }) {
  const { outbox, bridge } = session;
  const [text, icon, tone] = !bridge.isConnected
    ? (["Disconnected", "warning", "danger"] as const)
    : outbox.error
      ? (["Failed", "warning", "danger"] as const)
      : session.hasUnsaved
        ? (["Saving", "clock", "muted"] as const)
        : (["Saved", "check", "good"] as const);
  return (
    <span class={`cluster save-state ${tone}`} role="status">
      <Icon name={icon} />
      {text}
    </span>
  );
}

function toggleFullScreen(event: MouseEvent): void {
  const root = (event.target as Element).closest(".root") as HTMLElement;
  if (root.matches(":fullscreen")) document.exitFullscreen();
  else root.requestFullscreen();
  focusHome(root);
}

export function Header({ session, children }: { session: Session; children?: ComponentChildren }) {
  const { totals, tags, votes, source } = session.setup;
  const { status, dismissedWarnings: dismissed } = session;
  const showWarnings = () => {
    dismissed.value = [];
  };
  const rename = () => session.openDialog({ kind: "reviewer" });
  return (
    <div class="header">
      <div class="line">
        <p class="headline clip">
          <b>{plural(totals.rows, "row")}</b> ·{" "}
          <b class="suspect">{count(totals.suspected)} suspected</b>
          <span class="muted">
            {totals.unlabelled > 0 && ` · ${count(totals.unlabelled)} with no label`}
            {votes
              ? ` · ${plural(votes.total, "vote")} from ${plural(votes.annotators, "annotator")}`
              : session.showsMethod.value &&
                ` · the model agrees with ${percent(totals.agreement)} of ${tags ? "tag sets" : "labels"}`}
          </span>
        </p>
        <span class="clip small last-action" aria-live="polite" title={status.lastAction}>
          {status.lastAction}
        </span>
        <span class="buttons">
          {(["undo", "redo"] as const).map((kind) => (
            <Button
              key={kind}
              icon={kind}
              label={kind === "undo" ? "Undo" : "Redo"}
              disabled={!session.canDecide || !session.history.has(kind)}
              onClick={() => step(session, kind)}
            />
          ))}
        </span>
        <span>{count(status.decided)} reviewed</span>
        <SaveState session={session} />
        {children}
        <span class="buttons">
          {document.fullscreenEnabled && (
            <Button icon="expand" label="Full screen" onClick={toggleFullScreen} />
          )}
          <Button icon="help" label="Help" onClick={() => session.openDialog({ kind: "help" })} />
        </span>
      </div>
      <div class="line small muted">
        <ErrorsLeft session={session} />
        {totals.unreadable > 0 && (
          <Link
            name={plural(totals.unreadable, "unreadable picture")}
            onClick={() => session.ask("select", { scope: "unreadable" })}
          />
        )}
        {dismissed.value.length > 0 && <Link name="Show the warnings" onClick={showWarnings} />}
        <span class="push clip" title={`In ${status.folder}`}>
          {source && `${source} · `}
          {status.revision ? "Decisions in" : "Saves to"} {status.file}
        </span>
        <span class="reviewer">
          · Reviewer: <Link name={status.reviewer} title="Change the name" onClick={rename} />
        </span>
      </div>
    </div>
  );
}
