import type { Preset } from "../../protocol";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Select";
import type { Draft } from "./draft";
import { Slider } from "./Slider";
import { isSame } from "./shares";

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

export function Presets({ draft }: { draft: Draft }) {
  const { preset, level, sparsity, seed } = draft.recipe.value;
  const offered = PRESETS.filter(([name]) =>
    name === "custom" ? preset === name : name !== "estimated" || draft.estimatedLevel !== null,
  );

  const choose = (next: Preset) => {
    const fixed = next === "none" ? 0 : next === "estimated" ? draft.estimatedLevel : null;
    draft.adjust({ preset: next, level: fixed ?? (level || USUAL_LEVEL), custom: undefined });
  };

  return (
    <div class="stack presets">
      <div class="line">
        <Select label="Preset" options={offered} value={preset} onChange={choose} />
        {preset === "random" && (
          <Button onClick={() => draft.adjust({ seed: seed + 1 })}>Shuffle</Button>
        )}
        <span class="push" />
        <Button
          icon="undo"
          label="Undo"
          disabled={draft.past.value.length === 0}
          onClick={() => draft.undo()}
        />
        <Button
          look="quiet"
          disabled={isSame(draft.matrix.value, draft.start)}
          onClick={() => draft.edit(draft.start)}
        >
          Reset
        </Button>
      </div>
      {preset === "swap" && <Pair draft={draft} />}
      <Slider
        label={preset === "swap" ? "Noise in the pair" : "Overall noise"}
        share={level}
        onChange={(level, gesture) =>
          draft.adjust({ level, preset: preset === "none" ? "uniform" : preset }, gesture)
        }
      />
      {preset === "random" && (
        <Slider
          label="Sparsity"
          share={sparsity}
          onChange={(sparsity, gesture) => draft.adjust({ sparsity }, gesture)}
        />
      )}
    </div>
  );
}

function Pair({ draft }: { draft: Draft }) {
  const [first, second] = draft.recipe.value.pair;
  const classes = [...draft.names.entries()];
  const choose = (...pair: [number, number]) =>
    draft.adjust({ pair: pair[0] === pair[1] ? [second, first] : pair });
  const menu = (label: string, value: number, onChange: (code: number) => void) => (
    <Select label={label} options={classes} value={value} onChange={onChange} />
  );
  return (
    <div class="line">
      Swap
      {menu("First class", first, (code) => choose(code, second))}
      with
      {menu("Second class", second, (code) => choose(first, code))}
    </div>
  );
}
