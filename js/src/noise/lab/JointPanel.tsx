import { useState } from "preact/hooks";
import { JointGrid } from "../../joint/JointGrid";
import { type Cell, MEASURES, type Measure } from "../../joint/joint";
import { Button } from "../../ui/Button";
import { Segmented } from "../../ui/Segmented";
import type { Scene } from "./scene";

export function JointPanel({ names, trial, cell: selected }: Scene) {
  const [measure, setMeasure] = useState<Measure>("counts");
  const toggle = (cell: Cell) => {
    const isSelected =
      cell.given === selected.value?.given && cell.likely === selected.value.likely;
    selected.value = isSelected ? null : cell;
  };
  const sides = Object.entries(selected.value ?? {}).filter(([, code]) => code !== null);
  return (
    <div class="panel stack result counts">
      <div class="line">
        <h2>Confident joint</h2>
        <span class="push" />
        <Segmented label="Show" options={MEASURES} value={measure} onChange={setMeasure} />
      </div>
      <JointGrid
        classes={names}
        joint={trial.joint}
        measure={measure}
        selected={selected.value}
        onSelect={toggle}
      />
      <p class="hint small muted">
        {sides.length === 0 ? (
          "Click a cell to highlight its points."
        ) : (
          <Button icon="close" onClick={() => selected.value && toggle(selected.value)}>
            Highlighted: {sides.map(([side, code]) => `${side} ${names[code]}`).join(", ")}
          </Button>
        )}
      </p>
    </div>
  );
}
