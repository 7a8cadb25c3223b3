import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "../../format";
import { JointGrid } from "../../joint/JointGrid";
import { type Cell, MEASURES, type Measure } from "../../joint/joint";
import { Segmented } from "../../ui/Segmented";
import { Select } from "../../ui/Select";
import { Frame } from "../matrix/Frame";
import { MatrixTable } from "../matrix/MatrixTable";
import { reveal } from "../matrix/scrolling";
import { inPercent, noiseLevel, shareAt, sum } from "../matrix/shares";
import { ROOM, type Scene } from "./scene";

const ALL_IN_VIEW = 10;
const MOST_CELLS = 12;
const MATRICES = [
  [true, "Confident joint"],
  [false, "Estimated noise"],
] as const;

/** What the method makes of the noise, cell for cell beside the editor's matrix. */
export function JointPanel(scene: Scene) {
  const [isJoint, setIsJoint] = useState(true);
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (scene.cell.value) setIsJoint(true);
  }, [scene.cell.value]);
  useEffect(() => {
    if (panel.current) reveal(panel.current);
  }, [scene.cell.value, isJoint]);
  return (
    <div class="panel stack result counts" ref={panel}>
      <Segmented label="Matrix" options={MATRICES} value={isJoint} onChange={setIsJoint} />
      {isJoint ? <Joint {...scene} /> : <Estimate {...scene} />}
    </div>
  );
}

function Joint(scene: Scene) {
  const { names, cell: selected, followed } = scene;
  const { joint } = scene.trial;
  const isLarge = names.length > ALL_IN_VIEW;
  const [measure, setMeasure] = useState<Measure>("counts");
  const toggle = (cell: Cell) => {
    const isSelected =
      cell.given === selected.value?.given && cell.likely === selected.value.likely;
    followed.value = null;
    selected.value = isSelected ? null : cell;
  };
  return (
    <>
      <div class="cluster small options">
        {isLarge ? (
          <LargestCells {...scene} onSelect={toggle} />
        ) : (
          <span class="muted clip">{count(sum(joint.counts.flat()))} rows counted</span>
        )}
        <span class="push" />
        <Segmented label="Show" options={MEASURES} value={measure} onChange={setMeasure} />
      </div>
      <Frame names={names} room={ROOM}>
        <JointGrid
          classes={names}
          joint={joint}
          measure={measure}
          selected={selected.value}
          onSelect={toggle}
        />
      </Frame>
      <p class="hint muted">
        {isLarge
          ? `Scroll for all ${names.length} classes. Click a cell for its rows.`
          : "Click a cell to list and highlight its rows."}
      </p>
    </>
  );
}

/** Finds the confusions in a matrix that is too large to see whole. */
function LargestCells({ short, trial, cell, onSelect }: Scene & { onSelect(cell: Cell): void }) {
  const largest = trial.joint.counts
    .flatMap((line, given) => line.map((rows, likely) => ({ given, likely, rows })))
    .filter(({ given, likely, rows }) => rows > 0 && given !== likely)
    .sort((first, second) => second.rows - first.rows)
    .slice(0, MOST_CELLS);
  const options = largest.map(
    ({ given, likely, rows }, place) =>
      [place, `${rows}: ${short[given]} → ${short[likely]}`] as const,
  );
  const choose = (place: number) => {
    const { given = null, likely = null } = largest[place] ?? cell.value ?? {};
    if (given !== null || likely !== null) onSelect({ given, likely });
  };
  return (
    <Select
      key={JSON.stringify(options)}
      label="Largest cells"
      options={[[-1, "Largest cells…"], ...options]}
      value={largest.findIndex(
        ({ given, likely }) => given === cell.value?.given && likely === cell.value.likely,
      )}
      onChange={choose}
    />
  );
}

function Estimate({ names, trial: { matrix, estimated }, showTruth }: Scene) {
  const describe = (given: number, truth: number) => {
    const share = (shares: number[][]) => `${inPercent(shareAt(shares, given, truth))}%`;
    const known = showTruth ? `, truly ${share(matrix)}` : "";
    return `true ${names[truth]} labelled ${names[given]}: ${share(estimated)}${known}`;
  };
  return (
    <>
      <p class="small options">
        Overall <b>{inPercent(noiseLevel(estimated))}%</b>
        {showTruth && <span class="muted">, and truly {inPercent(noiseLevel(matrix))}%</span>}
      </p>
      <Frame names={names} room={ROOM}>
        <MatrixTable
          label="Estimated noise, in percent"
          across="True label, estimated"
          names={names}
          values={estimated.map((row) => row.map((share) => Math.round(100 * share)))}
          describe={describe}
        >
          {(percent) => <span>{percent}</span>}
        </MatrixTable>
      </Frame>
      <p class="hint muted">In percent, with no look at the true labels.</p>
    </>
  );
}
