import { type Signal, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Bridge } from "../../bridge";
import { count, plural } from "../../format";
import type { LabSetup } from "../../protocol";
import { Button } from "../../ui/Button";
import { Loading } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import type { Source } from "../editor/draft";
import { Connection, useDraft } from "../editor/Editor";
import { scrollTogether } from "../matrix/scrolling";
import { EditorPanel } from "./EditorPanel";
import { JointPanel } from "./JointPanel";
import { RowsPanel } from "./rows/RowsPanel";
import { Runner } from "./runner";
import { Scores } from "./Scores";
import { Scatter } from "./scatter/Scatter";
import type { Choices } from "./scene";
import { useReply } from "./useReply";
import { useSource } from "./useSource";

const FEW_CLASSES = 5;
const PANELS = [JointPanel, Scores, Scatter, RowsPanel];

export function Lab({ bridge }: { bridge: Bridge }) {
  const { result: setup, error } = useReply(bridge, "setup", {});
  const source = useSource(bridge);
  if (!setup || !source) return <Loading bridge={bridge} error={error} />;
  return <Opened bridge={bridge} setup={setup} source={source} />;
}

function Opened({ bridge, setup, source }: { bridge: Bridge; setup: LabSetup; source: Source }) {
  const draft = useDraft(bridge, () => source);
  const runner = useMemo(() => new Runner(bridge, draft.matrix), [bridge, draft]);
  useEffect(() => runner.follow(), [runner]);
  const { truth, editor, ...choices } = useMemo(() => choicesOf(bridge), [bridge]);

  const { names, short } = draft;
  const [trial, showTruth] = [runner.trial.value, truth.value];
  const scene = trial && { ...choices, bridge, names, short, setup, trial, showTruth };
  return (
    <div class="stack screen">
      <div class="cluster heading">
        <span class="clip">
          <b>{plural(setup.trainingRows, "training row")}</b>
          <span class="muted">
            {" "}
            · {count(setup.testRows)} test ·{" "}
            {setup.model.replace("DefaultModel", "the default model")}
          </span>
        </span>
        <Status runner={runner} />
        <TruthSwitch isOn={truth} />
      </div>
      <Connection bridge={bridge} isBusy={runner.progress.value !== null} />
      {runner.error.value && <Notice tone="error">The run stopped. {runner.error.value}</Notice>}
      <div
        class={`lab ${names.length > FEW_CLASSES ? "many" : ""} ${runner.isStale.value ? "stale" : ""}`}
        onScrollCapture={scrollTogether}
      >
        <EditorPanel draft={draft} isOpen={editor} trial={showTruth ? trial : null} />
        {scene && PANELS.map((Panel, place) => <Panel key={place} {...scene} />)}
        {!scene && <Waiting runner={runner} />}
      </div>
      {trial && trial.warnings.length > 0 && (
        <Notice tone="warning">
          <div class="warnings" tabIndex={0}>
            {trial.warnings.join(" ")}
          </div>
        </Notice>
      )}
    </div>
  );
}

function choicesOf(bridge: Bridge) {
  const choices: Choices = {
    axes: bridge.trait("axes"),
    cell: bridge.trait("_cell"),
    followed: bridge.trait("_followed"),
    step: bridge.trait("step"),
  };
  return {
    ...choices,
    truth: bridge.trait<boolean>("show_truth"),
    editor: bridge.trait<boolean>("show_editor"),
    isListing: signal(choices.step.peek() === "probabilities" && choices.followed.peek() === null),
  };
}

function TruthSwitch({ isOn }: { isOn: Signal<boolean> }) {
  return (
    <label class="cluster">
      <input
        type="checkbox"
        role="switch"
        aria-checked={isOn.value}
        checked={isOn.value}
        onChange={() => {
          isOn.value = !isOn.value;
        }}
      />
      Show the truth
    </label>
  );
}

function Status({ runner }: { runner: Runner }) {
  const [isRunning, isStale] = [runner.isRunning.value, runner.isStale.value];
  const needsButton = !runner.isLive.value || runner.error.value !== "";
  const [fitted, fits] = runner.progress.value ?? [0, 1];
  const resting = isStale ? "Out of date" : "Up to date";
  return (
    <span class="cluster push">
      {isRunning && <progress aria-label="Models fitted" value={fitted} max={fits} />}
      <span role="status" class={isStale ? "suspect" : "muted"}>
        {isRunning || (isStale && !needsButton) ? "Updating…" : resting}
      </span>
      {needsButton && (
        <Button look="primary" disabled={isRunning || !isStale} onClick={() => runner.run()}>
          Run
        </Button>
      )}
    </span>
  );
}

function Waiting({ runner }: { runner: Runner }) {
  const isComing = runner.isRunning.value || (runner.isLive.value && !runner.error.value);
  return (
    <div class="panel stack waiting">
      <p class="empty">{isComing ? "Fitting the models…" : "Press Run to try this noise."}</p>
    </div>
  );
}
