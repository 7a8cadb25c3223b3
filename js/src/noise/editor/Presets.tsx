import type { ComponentChildren } from "preact";
import type { Preset } from "../../protocol";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Select";
import { isSame, noiseLevel } from "../matrix/shares";
import type { Draft } from "./draft";
import { Slider } from "./Slider";

const PRESETS: [Preset, string][] = [
  ["none", "No noise"],
  ["uniform", "Uniform"],
  ["next_class", "Next class"],
  ["swap", "Swap a pair"],
  ["random", "Random"],
  ["estimated", "Estimated"],
  ["custom", "Custom"],
];

const USUAL_LEVEL = 0.2;

export function Presets({ draft, title }: { draft: Draft; title: ComponentChildren }) {
  const { preset, level, sparsity, seed } = draft.recipe.value;
  const offered = PRESETS.filter(([name]) =>
    name === "custom" ? preset === name : name !== "estimated" || draft.estimate,
  );

  const choose = (next: Preset) => {
    const fixed =
      next === "none"
        ? 0
        : next === "estimated" && draft.estimate
          ? noiseLevel(draft.estimate)
          : null;
    draft.adjust({ preset: next, level: fixed ?? (level || USUAL_LEVEL), custom: undefined });
  };

  return (
    <>
      <div class="cluster title">
        {title}
        <span class="push" />
        <Select label="Preset" options={offered} value={preset} onChange={choose} />
        {(["undo", "redo"] as const).map((kind) => (
          <Button
            key={kind}
            icon={kind}
            label={kind === "undo" ? "Undo" : "Redo"}
            disabled={draft.steps[kind].value.length === 0}
            onClick={() => draft.step(kind)}
          />
        ))}
        <Button
          look="quiet"
          disabled={isSame(draft.matrix.value, draft.start)}
          onClick={() => draft.edit(draft.start)}
        >
          Reset
        </Button>
      </div>
      <Slider
        label={preset === "swap" ? "Noise in the pair" : "Overall noise"}
        share={level}
        onChange={(level, gesture) =>
          draft.adjust({ level, preset: preset === "none" ? "uniform" : preset }, gesture)
        }
      />
      {preset === "random" && (
        <div class="cluster">
          <Slider
            label="Sparsity"
            share={sparsity}
            onChange={(sparsity, gesture) => draft.adjust({ sparsity }, gesture)}
          />
          <Button onClick={() => draft.adjust({ seed: seed + 1 })}>Shuffle</Button>
        </div>
      )}
      {preset === "swap" && <Pair draft={draft} />}
    </>
  );
}

function Pair({ draft }: { draft: Draft }) {
  const [first, second] = draft.recipe.value.pair;
  const classes = [...draft.short.entries()];
  const choose = (...pair: [number, number]) =>
    draft.adjust({ pair: pair[0] === pair[1] ? [second, first] : pair });
  const menu = (label: string, value: number, onChange: (code: number) => void) => (
    <Select label={label} options={classes} value={value} onChange={onChange} />
  );
  return (
    <div class="cluster">
      Swap
      {menu("First class", first, (code) => choose(code, second))}
      with
      {menu("Second class", second, (code) => choose(first, code))}
    </div>
  );
}
