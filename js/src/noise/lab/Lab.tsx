import { useEffect, useMemo } from "preact/hooks";
import type { Bridge } from "../../bridge";
import { count, plural } from "../../format";
import { Button } from "../../ui/Button";
import { Loading } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { Connection, Editor, useDraft } from "../editor/Editor";
import { Estimate } from "./Estimate";
import { JointPanel } from "./JointPanel";
import { Runner } from "./runner";
import { Scatter } from "./Scatter";
import { Scores } from "./Scores";
import { Steps } from "./Steps";
import type { Choices } from "./scene";
import { useReply } from "./useReply";

const FEW_CLASSES = 6;
const PANELS = [Scatter, JointPanel, Scores, Estimate, Steps];

export function Lab({ bridge }: { bridge: Bridge }) {
  const draft = useDraft(bridge);
  const runner = useMemo(() => new Runner(bridge, draft.matrix), [bridge, draft]);
  const { result: setup, error } = useReply(bridge, "setup", {});
  useEffect(() => runner.follow(), [runner]);
  const showTruth = useMemo(() => bridge.trait<boolean>("show_truth"), [bridge]);
  const choices = useMemo<Choices>(
    () => ({ axes: bridge.trait("axes"), cell: bridge.trait("_cell"), step: bridge.trait("step") }),
    [bridge],
  );
  if (!setup) return <Loading bridge={bridge} error={error} />;

  const { names } = draft;
  const trial = runner.trial.value;
  const scene = trial && { ...choices, bridge, names, setup, trial, showTruth: showTruth.value };
  return (
    <div class="stack">
      <div class="line heading">
        <span>
          <b>{plural(setup.trainingRows, "training row")}</b>
          <span class="muted">
            {" "}
            · {count(setup.testRows)} test · {setup.model}
          </span>
        </span>
        <Status runner={runner} />
        <label class="line">
          <input
            type="checkbox"
            role="switch"
            aria-checked={showTruth.value}
            checked={showTruth.value}
            onChange={() => {
              showTruth.value = !showTruth.value;
            }}
          />
          Show the truth
        </label>
      </div>
      <Connection bridge={bridge} isBusy={runner.progress.value !== null} />
      {runner.error.value && <Notice tone="error">The run failed. {runner.error.value}</Notice>}
      <div
        class={`lab ${names.length > FEW_CLASSES ? "many" : ""} ${runner.isStale.value ? "stale" : ""}`}
      >
        <details class="panel" open>
          <summary>Noise to add</summary>
          <Editor draft={draft} />
        </details>
        {scene && PANELS.map((Panel, place) => <Panel key={place} {...scene} />)}
        {!scene && <Waiting runner={runner} />}
      </div>
      {trial?.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
    </div>
  );
}

function Status({ runner }: { runner: Runner }) {
  const [isRunning, isStale] = [runner.isRunning.value, runner.isStale.value];
  const needsButton = !runner.isLive.value || runner.error.value !== "";
  const [fitted, fits] = runner.progress.value ?? [0, 1];
  const resting = isStale ? "Out of date" : "Up to date";
  return (
    <span class="line push">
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
    <div class="panel stack scatter">
      <p class="empty">{isComing ? "Fitting the models…" : "Press Run to try this noise."}</p>
    </div>
  );
}
