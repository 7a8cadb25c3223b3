import type { ComponentChildren, FunctionComponent } from "preact";
import { compact, count, plural } from "../../format";
import type { LabRow } from "../../protocol";
import { Bar } from "../../ui/Bar";
import { Button } from "../../ui/Button";
import { Segmented } from "../../ui/Segmented";
import { MatrixTable, offDiagonalPeak, pairWidth } from "../editor/MatrixTable";
import { shareAt, sum } from "../editor/shares";
import { colourOf, Key, verdictOf } from "./marks";
import type { Scene } from "./scene";

const STEPS: Record<string, FunctionComponent<Scene>> = {
  probabilities: Probabilities,
  thresholds: Thresholds,
  counting: Counting,
  calibration: Calibration,
  ranking: Ranking,
};
const ORDER = Object.keys(STEPS);
const OPTIONS = ORDER.map(
  (step, place) => [step, `${place + 1} ${step[0]?.toUpperCase()}${step.slice(1)}`] as const,
);

/** The method, one step at a time, on the rows of this trial. */
export function Steps(scene: Scene) {
  const { step } = scene;
  const Step = STEPS[step.value] ?? Probabilities;
  const go = (next: string | undefined) => {
    step.value = next ?? step.value;
  };
  const [previous, next] = [-1, 1].map((offset) => ORDER[ORDER.indexOf(step.value) + offset]);
  return (
    <div class="panel stack result steps">
      <div class="line">
        <h2>Step by step</h2>
        <span class="push" />
        <Segmented label="Step" options={OPTIONS} value={step.value} onChange={go} />
        <Button
          icon="left"
          label="Previous step"
          disabled={!previous}
          onClick={() => go(previous)}
        />
        <Button icon="right" label="Next step" disabled={!next} onClick={() => go(next)} />
      </div>
      <Step {...scene} />
    </div>
  );
}

function Probabilities(scene: Scene) {
  return (
    <>
      <p>
        Each row is predicted by a model that was trained on the other folds, so the model cannot
        have memorised the row's label.
      </p>
      <Rows
        {...scene}
        rows={scene.trial.examples}
        columns={[["Probabilities", (row) => <Odds {...scene} row={row} />]]}
      />
    </>
  );
}

function Thresholds({ names, trial: { points, thresholds } }: Scene) {
  const dots = (code: number) =>
    points.confidence.map((share, row) =>
      points.given[row] === code ? `M${1000 * share} ${4 + ((row * 7) % 13)}h0` : "",
    );
  return (
    <>
      <p>
        A class's threshold is its mean probability over the rows labelled with it, so a hard class
        gets a lower bar. Each dot is one of those rows, from 0 on the left to 1 on the right.
      </p>
      <div class="bars strips">
        {names.map((name, code) => (
          <div key={code}>
            <span class="clip">
              <Key code={code} /> {name}
            </span>
            <svg viewBox="0 0 1000 20" preserveAspectRatio="none" aria-hidden="true">
              <path d={dots(code).join("")} stroke={colourOf(code)} />
              <path d={`M${1000 * (thresholds[code] ?? -1)} 0v20`} class="outline" />
            </svg>
            <b>{thresholds[code]?.toFixed(2) ?? "–"}</b>
          </div>
        ))}
      </div>
    </>
  );
}

function Counting(scene: Scene) {
  const { names, trial } = scene;
  const fate = ({ likely, given, passing }: LabRow) => {
    if (likely < 0) return "none passes: in no cell";
    const cell = `${passing > 1 ? "several pass: " : ""}likely ${names[likely]}`;
    return likely === given ? cell : <b class="suspect">{cell}, off the diagonal</b>;
  };
  return (
    <>
      <p>
        A row is counted under the class that passes its threshold (the tick), or the most probable
        class if several do. Here{" "}
        {plural(sum(trial.joint.sizes) - sum(trial.joint.counts.flat()), "row")} had none.
      </p>
      <Rows
        {...scene}
        rows={trial.examples}
        columns={[
          ["Probabilities", (row) => <Odds {...scene} row={row} ticks />],
          ["Counted as", fate],
        ]}
      />
    </>
  );
}

function Calibration({ names, trial: { joint } }: Scene) {
  const table = (label: string, values: number[][], across: string) => (
    <div class="stack">
      <h3>{label}</h3>
      <MatrixTable
        {...{ label, names, values, across }}
        width={pairWidth(names)}
        peak={offDiagonalPeak(joint.counts, joint.estimates)}
        describe={(given, truth) =>
          `${names[given]}, ${names[truth]}: ${shareAt(values, given, truth)}`
        }
      >
        {(rows) => <span>{compact(rows)}</span>}
      </MatrixTable>
    </div>
  );
  return (
    <>
      <p>
        Each line of counts is scaled up to the number of rows with that label:{" "}
        {count(sum(joint.counts[0] ?? []))} to {count(joint.sizes[0] ?? 0)} for {names[0]}. Dividing
        each column by its sum then gives the estimated noise matrix.
      </p>
      <div class="pair">
        {table("Counted", joint.counts, "Likely true label")}
        {table("Calibrated", joint.estimates, "True label, estimated")}
      </div>
    </>
  );
}

function Ranking(scene: Scene) {
  const { names, trial, showTruth } = scene;
  if (trial.ranking.length === 0) return <p class="empty">No row is suspected. Add some noise.</p>;
  const truth = (row: LabRow) => {
    const verdict = verdictOf(true, row.truth !== row.given, true);
    return (
      <>
        <Key verdict={verdict} /> {names[row.truth]} <span class="muted">{verdict}</span>
      </>
    );
  };
  return (
    <>
      <p>
        Suspected rows are ranked by margin: how far the given label trails its best rival, from 0
        (far) to 0.5 (a tie). These are the first {trial.ranking.length} of{" "}
        {count(trial.figures.flagged)}.
      </p>
      <Rows
        {...scene}
        rows={trial.ranking}
        columns={[
          ["Suggested", (row) => names[row.suggested]],
          ["Quality", (row) => row.quality.toFixed(3)],
          ["True label", showTruth ? truth : () => "?"],
        ]}
      />
    </>
  );
}

type Column = [heading: string, content: (row: LabRow) => ComponentChildren];

function Rows({ names, rows, columns }: Scene & { rows: LabRow[]; columns: Column[] }) {
  const all: Column[] = [
    ["Row", (row) => row.name],
    ["Given", (row) => names[row.given]],
    ...columns,
  ];
  return (
    <table class="rows">
      <tbody>
        <tr>
          {all.map(([heading]) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
        {rows.map((row, place) => (
          <tr key={place}>
            {all.map(([heading, content]) => (
              <td key={heading}>{content(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Odds({ names, trial, row, ticks }: Scene & { row: LabRow; ticks?: boolean }) {
  const threshold = (code: number) => (ticks ? (trial.thresholds[code] ?? 1) : null);
  return (
    <div class="odds">
      {row.odds.map(({ code, probability, passes }) => (
        <div key={code} class={ticks && passes ? "passes" : undefined}>
          <span class="clip muted">P({names[code]})</span>
          <span>{probability.toFixed(2)}</span>
          <Bar share={probability} colour={colourOf(code)} threshold={threshold(code)} />
        </div>
      ))}
    </div>
  );
}
