import type { Row, Setup, Verdict } from "../../protocol";
import { Icon, type IconName } from "../../ui/Icon";
import { noteOn } from "../actions/notes";
import { isSame } from "../actions/outcome";
import type { Session } from "../state/session";
import { type Effect, effectOf, verdictText, verdictWords } from "../wording";

interface Props {
  session: Session;
  row: Row;
  /** For the table's narrow column. */
  brief?: boolean;
}

export const LOOKS: Record<Effect, [icon: IconName, tone: string]> = {
  changed: ["change", "changed"],
  kept: ["keep", "good"],
  excluded: ["exclude", "muted"],
  unsure: ["help", "muted"],
};

const LONGEST_IN_TABLE = 10;

/** Where there is no room for both: the verb if the row shows the label anyway, else the label. */
function shortened(setup: Setup, row: Row, verdict: Verdict): string {
  const [verb, label = verb] = verdictWords(setup, row, verdict);
  const beside = [row.given, row.opinion?.suggested ?? row.given];
  const isBeside = setup.tags || beside.some((shown) => isSame(shown, verdict.label));
  return isBeside && !row.options ? effectOf(row, verdict) : label;
}

export function VerdictMark({ session, row, brief }: Props) {
  const verdict = session.verdict(row);
  if (!verdict) return null;
  const note = noteOn(session, row);
  const isPending = session.outbox.pending(row.position) !== undefined;
  const isConflict = Boolean(verdict.rivals?.length);
  const effect = effectOf(row, verdict);
  const [icon, tone] = LOOKS[row.options && effect === "changed" ? "kept" : effect];
  const text = verdictText(session.setup, row, verdict);
  const isLong = brief && text.length > LONGEST_IN_TABLE;
  const shown = isLong ? shortened(session.setup, row, verdict) : text;
  const start = text.startsWith(shown) ? 0 : text.length - shown.length;
  return (
    <span
      class={`cluster verdict ${isPending ? "muted" : isConflict ? "danger" : tone}`}
      title={[text, note].filter(Boolean).join(": ")}
    >
      <Icon name={isPending ? "clock" : isConflict ? "warning" : icon} />
      <span class="offscreen">{text.slice(0, start)}</span>
      <span class="words">{isConflict ? "conflict" : shown}</span>
      <span class="offscreen">
        {text.slice(start + shown.length)}
        {isPending && ", pending"}
      </span>
      {note && <Icon name="note" />}
    </span>
  );
}
