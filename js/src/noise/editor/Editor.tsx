import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Bridge } from "../../bridge";
import { ADVICE } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { CellEditing } from "./cellEditing";
import { Draft } from "./draft";
import { MatrixTable, offDiagonalPeak } from "./MatrixTable";
import { Presets } from "./Presets";
import { inPercent, largestShare, shareAt } from "./shares";

/** Keeps a little noise pale, so that the colour deepens as the noise grows. */
export const LEAST_PEAK = 0.4;

export function useDraft(bridge: Bridge): Draft {
  const draft = useMemo(() => new Draft(bridge), [bridge]);
  useEffect(() => {
    // The bridge notices a connection that never came up only while it waits for a reply.
    bridge.request("ping", {});
    return draft.follow();
  }, [bridge, draft]);
  return draft;
}

export function EditorView({ bridge }: { bridge: Bridge }) {
  const draft = useDraft(bridge);
  return (
    <div class="panel stack alone">
      <h2>Noise matrix</h2>
      <Editor draft={draft} />
      <Connection bridge={bridge} />
    </div>
  );
}

export function Connection({ bridge, isBusy }: { bridge: Bridge; isBusy?: boolean }) {
  const connection = bridge.connection.value;
  if (!bridge.isConnected) return <Notice tone="error">{ADVICE[connection]}</Notice>;
  if (connection === "live" || isBusy) return null;
  return <Notice>Waiting for the kernel. If no cell is running, run this one again.</Notice>;
}

export function Editor({ draft }: { draft: Draft }) {
  const undoByKey = (event: KeyboardEvent) => {
    if (event.defaultPrevented || event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    draft.undo();
  };
  return (
    <div class="stack editor" role="group" aria-label="Noise editor" onKeyDown={undoByKey}>
      <Presets draft={draft} />
      <Cells draft={draft} />
      {draft.error.value && <Notice tone="error">{draft.error.value}</Notice>}
    </div>
  );
}

function Cells({ draft }: { draft: Draft }) {
  const editing = useMemo(() => new CellEditing(draft), [draft]);
  const { names } = draft;
  const [matrix, typed, place] = [draft.matrix.value, editing.typed.value, editing.place.value];

  // A number that has been set stays selected, so that typing replaces it.
  const current = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (typed === null && current.current?.matches(":focus")) current.current.select();
  });

  const field = (share: number, given: number, truth: number) => {
    const isCurrent = given === place[0] && truth === place[1];
    return (
      <input
        ref={isCurrent ? current : undefined}
        role="spinbutton"
        inputMode="decimal"
        autocomplete="off"
        aria-label={`true ${names[truth]} labelled ${names[given]}`}
        aria-valuemin={0}
        aria-valuemax={inPercent(largestShare(matrix, given, truth))}
        aria-valuenow={inPercent(share)}
        data-place={`${given},${truth}`}
        tabIndex={isCurrent ? 0 : -1}
        value={(isCurrent ? typed : null) ?? String(inPercent(share))}
        onFocus={editing.onFocus}
        onBlur={editing.onBlur}
        onInput={editing.onInput}
        onKeyDown={editing.onKeyDown}
        onPointerDown={editing.onPointerDown}
      />
    );
  };

  const [given, truth] = place.map((code) => names[code]);
  return (
    <div class="stack fields">
      <MatrixTable
        isGrid
        label="Noise matrix"
        names={names}
        values={matrix}
        width={names.length <= 5 ? 44 : names.length <= 12 ? 34 : 27}
        peak={Math.max(LEAST_PEAK, offDiagonalPeak(matrix))}
      >
        {field}
      </MatrixTable>
      <p class="hint small muted">
        <span class="refusal suspect" aria-live="polite">
          {editing.refusal.value}
        </span>
        <span class="meaning">
          {inPercent(shareAt(matrix, ...place))}% of true {truth} is labelled {given}. ↑ ↓ change
          it; ← → and Ctrl+↑ ↓ move.
        </span>
        <span class="how">In percent. Type, drag or press ↑ ↓; each column sums to 100.</span>
      </p>
    </div>
  );
}
