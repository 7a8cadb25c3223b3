import { decideCurrent, onFirstClick } from "../review/deciding";
import type { Decision, Row } from "../review/protocol";
import type { Session } from "../review/session";
import { acceptName, rejectName, suggestion, verdictText } from "../review/wording";
import { Button } from "../ui/Button";
import { Icon, type IconName } from "../ui/Icon";

const ICONS: Record<Decision, IconName> = {
  accept: "change",
  relabel: "change",
  reject: "keep",
  exclude: "exclude",
  unsure: "help",
};

const LONGEST_IN_TABLE = 16;

export function VerdictMark({
  session,
  row,
  brief,
}: {
  session: Session;
  row: Row;
  brief?: boolean;
}) {
  const verdict = session.verdict(row);
  if (!verdict) return null;
  const isPending = session.outbox.pending(row.position) !== undefined;
  const isConflict = Boolean(verdict.rivals?.length);
  const text = verdictText(session.setup, row, verdict);
  // A long label would only be cut off, and it stands in full a few columns to the left.
  const isSaidBeside = verdict.decision !== "relabel" || session.setup.tags;
  const cut =
    brief && isSaidBeside && text.length > LONGEST_IN_TABLE ? text.indexOf(" ") : text.length;
  return (
    <span
      class={`verdict ${isPending ? "muted" : isConflict ? "danger" : verdict.decision}`}
      title={[text, verdict.note].filter(Boolean).join(": ")}
    >
      <Icon name={isPending ? "clock" : isConflict ? "warning" : ICONS[verdict.decision]} />
      <span class="clip">{isConflict ? "conflict" : text.slice(0, cut)}</span>
      <span class="offscreen">
        {text.slice(cut)}
        {isPending && ", pending"}
      </span>
      {verdict.note && <Icon name="note" />}
    </span>
  );
}

export function DecisionCell({
  session,
  row,
  offset,
}: {
  session: Session;
  row: Row;
  offset: number;
}) {
  if (session.verdict(row)) return <VerdictMark session={session} row={row} brief />;
  const button = (decision: Decision, icon: IconName, label: string) => (
    <Button
      icon={icon}
      label={label}
      tabIndex={-1}
      disabled={!session.canDecide}
      onClick={onFirstClick(() => {
        session.moveTo(offset);
        decideCurrent(session, decision);
      })}
    />
  );
  const hasSuggestion = suggestion(row) !== undefined;
  return (
    <span class="quick">
      {hasSuggestion && button("accept", "check", acceptName(session.setup, row))}
      {button("reject", hasSuggestion ? "close" : "keep", rejectName(session.setup, row))}
    </span>
  );
}
