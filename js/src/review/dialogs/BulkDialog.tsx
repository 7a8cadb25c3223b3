import { useLayoutEffect, useState } from "preact/hooks";
import { uniqueId } from "../../bridge";
import { count, plural } from "../../format";
import { isConfirming } from "../../keyboard";
import type { Decision } from "../../protocol";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { decideInBulk, onFirstClick, sizeOf } from "../actions/deciding";
import type { Choosing, Session } from "../state/session";
import { bulkName, labelText } from "../wording";

type Props = Choosing & { session: Session; close(): void };

const DECISIONS: Decision[] = ["accept", "reject", "relabel", "exclude", "unsure"];

export function BulkDialog({ session, close, target, decision, label, ...props }: Props) {
  const { setup } = session;
  const [note, setNote] = useState(props.note ?? "");
  // The list can change under an open dialog, whose rows stay the same.
  const [listedTag] = useState(session.query.tag ?? undefined);
  const [takesAllTags, setTakesAllTags] = useState(false);
  const isByTag = (choice: Decision) => choice === "accept" || choice === "reject";
  const tagFor = (choice: Decision) => (isByTag(choice) && !takesAllTags ? listedTag : undefined);
  const choices = decision ? [decision] : DECISIONS.filter((d) => d !== "relabel" || !setup.tags);

  const picked = "rows" in target ? target.rows : [];
  const decided = picked.filter((row) => session.verdict(row)).length;
  // A decision that arrives while this is open is counted too, but was not chosen.
  useLayoutEffect(() => {
    for (const row of picked) session.visit(row);
  }, []);

  const confirm = (chosen: Decision) => {
    if (chosen === "relabel" && !label) return session.openDialog({ kind: "class", target, note });
    decideInBulk(session, target, { decision: chosen, label, onlyTag: tagFor(chosen), note });
    session.picked.value = new Map();
    close();
  };
  // Nobody has seen these rows, and the suggestions may do more harm than good.
  const size = setup.changesToCheck;
  const unseen =
    "offer" in target &&
    (label || (target.count > size && choices.includes("accept"))) &&
    target.offer;
  const isSpare = "spare" in target && target.spare;
  const noun = "rows" in target ? "picked row" : isSpare ? "spare row" : "undecided row";
  const rows = plural(sizeOf(target), noun);
  return (
    <Dialog title={`Decide ${rows}`} onClose={close}>
      {isSpare && (
        <p>
          One row of each group stays, of near copies too. Groups whose labels differ are left to
          you.
        </p>
      )}
      {decided > 0 && (
        <Notice tone="warning">
          {count(decided)} of them {decided === 1 ? "is" : "are"} already decided, and will be
          decided again.
        </Notice>
      )}
      {unseen && (
        <div class="stack advised">
          <p>
            Changes that nobody has seen can add more errors than they remove. Check{" "}
            {label ? `up to ${size}` : size} of them, drawn at random, and the rest are made only if
            that shows a gain.
          </p>
          <Button
            look="primary"
            onClick={() => {
              session.ask("propose", { uid: uniqueId(), offer: unseen, label });
              close();
            }}
          >
            Check {label ? "a sample" : size} first
          </Button>
        </div>
      )}
      <p class="muted">One undo takes it all back. Bulk decisions do not teach the queue.</p>
      <input
        aria-label="Note"
        placeholder="Note (optional)"
        maxLength={2000}
        value={note}
        onInput={(event) => setNote(event.currentTarget.value)}
        onKeyDown={(event) => isConfirming(event) && decision && confirm(decision)}
      />
      {listedTag !== undefined && choices.some(isByTag) && (
        <label class="line">
          <input
            type="checkbox"
            checked={takesAllTags}
            onChange={(event) => setTakesAllTags(event.currentTarget.checked)}
          />
          Also decide these rows' other tags
        </label>
      )}
      <div class="line">
        {choices.map((choice) => (
          <Button
            key={choice}
            look={decision && "primary"}
            disabled={!session.canDecide}
            onClick={onFirstClick(() => confirm(choice))}
          >
            {label
              ? `Change to ${labelText(setup, label)}`
              : bulkName(setup, choice, tagFor(choice))}
          </Button>
        ))}
        <Button look="quiet" onClick={close}>
          Cancel
        </Button>
      </div>
    </Dialog>
  );
}
