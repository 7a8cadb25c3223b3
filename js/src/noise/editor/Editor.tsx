import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Bridge } from "../../bridge";
import { stepOf } from "../../keyboard";
import type { Matrix } from "../../protocol";
import { ADVICE } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { Frame } from "../matrix/Frame";
import { MatrixTable } from "../matrix/MatrixTable";
import { inPercent, largestShare, shareAt } from "../matrix/shares";
import { CellEditing } from "./cellEditing";
import { Draft, type Source } from "./draft";
import { Presets } from "./Presets";

export function useDraft(bridge: Bridge, source: () => Source): Draft {
  const draft = useMemo(() => new Draft(bridge, source()), [bridge]);
  useEffect(() => draft.follow(), [draft]);
  return draft;
}

export function EditorView({ bridge }: { bridge: Bridge }) {
  const draft = useDraft(bridge, () => ({
    matrix: bridge.trait("value"),
    start: bridge.trait<Matrix>("_start").peek(),
    estimate: bridge.trait<Matrix | null>("_estimate").peek(),
  }));
  // The bridge notices a connection that never came up only while it waits for a reply.
  useEffect(() => void bridge.request("ping", {}), [bridge]);
  return (
    <div class="panel stack alone">
      <Editor draft={draft} room={640} title={<h2>Noise matrix</h2>} />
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

interface Props {
  draft: Draft;
  title: ComponentChildren;
  room: number;
  /** More to say of a cell, on hover. */
  describe?(given: number, truth: number): string;
}

export function Editor(props: Props) {
  const { draft, title } = props;
  const stepByKey = (event: KeyboardEvent) => {
    const kind = stepOf(event);
    if (!kind || event.defaultPrevented) return;
    event.preventDefault();
    draft.step(kind);
  };
  return (
    <div class="stack editor" role="group" aria-label="Noise editor" onKeyDown={stepByKey}>
      <Presets draft={draft} title={title} />
      <Cells {...props} />
      {draft.error.value && <Notice tone="error">{draft.error.value}</Notice>}
    </div>
  );
}

function Cells({ draft, room, describe }: Props) {
  const editing = useMemo(() => new CellEditing(draft), [draft]);
  const { names } = draft;
  const [matrix, typed, place] = [draft.matrix.value, editing.typed.value, editing.place.value];
  const percents = useMemo(() => matrix.map((row) => row.map(inPercent)), [matrix]);

  // A number that has been set stays selected, so that typing replaces it.
  const current = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (typed === null && current.current?.matches(":focus")) current.current.select();
  });

  const field = (percent: number, given: number, truth: number) => {
    const isCurrent = given === place[0] && truth === place[1];
    return (
      <input
        ref={isCurrent ? current : undefined}
        role="spinbutton"
        inputMode="decimal"
        autocomplete="off"
        aria-label={`true ${names[truth]} labelled ${names[given]}`}
        aria-valuemin={0}
        aria-valuemax={Math.max(percent, inPercent(largestShare(matrix, given, truth)))}
        aria-valuenow={percent}
        data-place={`${given},${truth}`}
        tabIndex={isCurrent ? 0 : -1}
        value={(isCurrent ? typed : null) ?? String(percent)}
        onFocus={editing.onFocus}
        onBlur={editing.onBlur}
        onInput={editing.onInput}
        onKeyDown={editing.onKeyDown}
        onPointerDown={editing.onPointerDown}
      />
    );
  };

  const [given, truth] = place.map((code) => draft.short[code]);
  return (
    <>
      <Frame names={names} room={room}>
        <MatrixTable
          isGrid
          label="Noise matrix"
          across="True label"
          names={names}
          values={percents}
          describe={(given, truth) =>
            `true ${names[truth]} labelled ${names[given]}${describe?.(given, truth) ?? ""}`
          }
        >
          {field}
        </MatrixTable>
      </Frame>
      <p class="hint muted">
        <span class="refusal suspect" aria-live="polite">
          {draft.refusal.value}
        </span>
        <span class="meaning">
          {shareAt(percents, ...place)}% of true {truth} is labelled {given}.
          <span class="keys"> ↑ ↓ change it; ← → and Ctrl+↑ ↓ move.</span>
        </span>
        <span class="how">In percent of each column. Type, drag or use ↑ ↓.</span>
      </p>
    </>
  );
}
