/** Adding, renaming and merging classes. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { uniqueId } from "../../bridge";
import { isConfirming } from "../../keyboard";
import { Button } from "../../ui/Button";
import { Combobox } from "../../ui/Combobox";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { onFirstClick } from "../actions/deciding";
import type { ClassEdit, Session } from "../state/session";
import { classNoun } from "../wording";

type Props<Kind> = Extract<ClassEdit, { kind: Kind }> & { session: Session; close(): void };

/** Saves a change of classes. A refusal shows in the dialog, where the name can be mended. */
function useSaving(session: Session, close: () => void) {
  const [problem, setProblem] = useState("");
  const save = async (old: number | null, name: string | number, then?: () => void) => {
    if (!session.isReady) return;
    const params = { uid: uniqueId(), old, new: name, classes_key: session.setup.classesKey };
    try {
      await session.settle("change_class", params);
    } catch (error) {
      return setProblem((error as Error).message);
    }
    close();
    then?.();
  };
  const refusal: ComponentChildren = problem && <Notice tone="error">{problem}</Notice>;
  return [save, refusal] as const;
}

export function CreateDialog({ session, close, onCreated, ...props }: Props<"create">) {
  const [name, setName] = useState(props.name);
  const [save, refusal] = useSaving(session, close);
  const { classes } = session.setup;
  const noun = classNoun(session.setup);
  const isNew = (each: string) => !classes.includes(each);
  const create = () => save(null, name, () => onCreated?.(session.setup.classes.findIndex(isNew)));
  return (
    <Dialog title={`New ${noun}`} onClose={close}>
      <input
        aria-label={`Name of the new ${noun}`}
        placeholder="Name"
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
        onKeyDown={(event) => isConfirming(event) && create()}
      />
      {refusal}
      <div class="line">
        <Button look="primary" waits={!session.isReady} onClick={onFirstClick(create)}>
          {onCreated ? "Create and use it" : "Create"}
        </Button>
        <Button look="quiet" onClick={close}>
          Cancel
        </Button>
      </div>
    </Dialog>
  );
}

export function RenameDialog({ session, close, code }: Props<"rename">) {
  const [save, refusal] = useSaving(session, close);
  const { classes } = session.setup;
  const others = [...classes.keys()].filter((other) => other !== code);
  return (
    <Dialog title={`Rename ${classes[code]}`} onClose={close}>
      <p class="muted">
        Type a new name, or choose another {classNoun(session.setup)} to merge it into. One undo
        takes it back.
      </p>
      {refusal}
      <Combobox
        label="New name"
        names={others.map((other) => classes[other] as string)}
        hint={() => "merge…"}
        novel={{
          text: (typed) => `Rename to “${typed}”`,
          isFirst: true,
          onChoose: (name) => save(code, name),
        }}
        onChoose={(place) =>
          session.openDialog({ kind: "merge", pair: [others[place] as number, code] })
        }
      />
    </Dialog>
  );
}

export function MergeDialog({ session, close, pair }: Props<"merge">) {
  const [save, refusal] = useSaving(session, close);
  const [first, second] = pair;
  const { classes } = session.setup;
  const choice = (kept: number, old: number) => (
    <Button waits={!session.isReady} onClick={onFirstClick(() => save(old, kept))}>
      Merge as {classes[kept]}
    </Button>
  );
  return (
    <Dialog title={`Merge ${classes[first]} and ${classes[second]}`} onClose={close}>
      <p class="muted">
        They become one {classNoun(session.setup)}, under the name that you choose. One undo takes
        it back.
      </p>
      {refusal}
      <div class="line">
        {choice(first, second)}
        {choice(second, first)}
        <Button look="quiet" onClick={close}>
          Cancel
        </Button>
      </div>
    </Dialog>
  );
}
