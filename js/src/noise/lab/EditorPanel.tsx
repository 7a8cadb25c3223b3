import type { Signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "../../ui/Icon";
import type { Draft } from "../editor/draft";
import { Editor } from "../editor/Editor";
import { shareAt } from "../matrix/shares";
import type { Trial } from "./runner";
import { ROOM } from "./scene";

interface Props {
  draft: Draft;
  isOpen: Signal<boolean>;
  /** Null while the truth is hidden. */
  trial: Trial | null;
}

/** The editor, which can be folded away. Folded, it leaves nothing of its matrix in the page. */
export function EditorPanel({ draft, isOpen, trial }: Props) {
  // Folding draws the button anew, and it would lose the focus.
  const [button, wasPressed] = [useRef<HTMLButtonElement>(null), useRef(false)];
  useEffect(() => {
    if (wasPressed.current) button.current?.focus({ preventScroll: true });
    wasPressed.current = false;
  });
  const toggle = () => {
    wasPressed.current = true;
    isOpen.value = !isOpen.value;
  };
  const title = (
    <button ref={button} type="button" class="fold" aria-expanded={isOpen.value} onClick={toggle}>
      <Icon name={isOpen.value ? "down" : "right"} />
      Noise to add
    </button>
  );
  const flips = (...at: [number, number]) =>
    trial
      ? `: ${shareAt(trial.asked, ...at)} rows asked for, ${shareAt(trial.made, ...at)} made`
      : "";
  return (
    <div class="panel stack noise">
      {isOpen.value ? (
        <Editor draft={draft} title={title} room={ROOM} describe={flips} />
      ) : (
        <>
          {title}
          <p class="empty">The matrix is hidden. Can you tell it from the estimated noise?</p>
        </>
      )}
    </div>
  );
}
