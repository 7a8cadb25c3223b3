import type { ComponentChildren } from "preact";
import { count, percent, plural } from "../../format";
import type { Figures } from "../../protocol";
import { inPercent } from "../editor/shares";
import { Key } from "./marks";
import type { Scene } from "./scene";

const TRAINING_LABELS = ["noisy", "cleaned", "true"] as const;

export function Scores({ trial: { figures }, showTruth }: Scene) {
  const known = (text: string) => (showTruth ? text : "?");
  const ratio = (share: number | null) => known(share === null ? "–" : percent(share));
  return (
    <div class="panel stack result scores">
      <div>
        <h2>{plural(figures.flagged, "row")} suspected</h2>
        <span class="muted small">
          {showTruth
            ? `${count(+figures.flips_asked.toFixed(1))} flips asked for, ${count(figures.flips_made)} made`
            : "Guess, then show the truth"}
        </span>
      </div>
      <dl class="tiles">
        <Tile value={known(count(figures.found))}>
          <Key verdict="found" /> Found
        </Tile>
        <Tile value={known(count(figures.missed))}>
          <Key verdict="missed" /> Missed
        </Tile>
        <Tile value={known(count(figures.false_alarms))}>
          <Key verdict="false alarm" /> False alarms
        </Tile>
        <Tile value={ratio(figures.precision)}>Precision</Tile>
        <Tile value={ratio(figures.recall)}>Recall</Tile>
      </dl>
      <TestErrors figures={showTruth ? figures : null} />
    </div>
  );
}

function Tile({ value, children }: { value: string; children: ComponentChildren }) {
  return (
    <div>
      <dt class="small muted">{children}</dt>
      <dd>{value}</dd>
    </div>
  );
}

function TestErrors({ figures }: { figures: Figures | null }) {
  const errors = TRAINING_LABELS.map((labels) => figures?.[`error_${labels}`] ?? 0);
  const longest = Math.max(0.25, ...errors);
  return (
    <>
      <h2>Test error, when trained on</h2>
      <div class="bars">
        {TRAINING_LABELS.map((labels, place) => (
          <div key={labels} class={labels}>
            <span>{labels} labels</span>
            <i class="bar" style={{ "--share": (errors[place] ?? 0) / longest }} />
            <b>{figures ? `${(100 * (errors[place] ?? 0)).toFixed(1)}%` : "?"}</b>
          </div>
        ))}
      </div>
      <p class="small muted">{figures ? gainInWords(figures) : "Will cleaning help?"}</p>
    </>
  );
}

function gainInWords({ gain, gain_low: low, gain_high: high }: Figures): string {
  const signed = (share: number) => `${share < 0 ? "−" : "+"}${inPercent(Math.abs(share))}`;
  const verdict = low > 0 ? "better" : high < 0 ? "worse" : "no clear difference";
  return `Cleaning changes accuracy by ${signed(gain)} points (95% interval ${signed(low)} to ${signed(high)}): ${verdict}.`;
}
