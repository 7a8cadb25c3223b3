import { count, percent, plural } from "../../format";
import type { Figures } from "../../protocol";
import { Bar } from "../../ui/Bar";
import { inPercent } from "../matrix/shares";
import { Key, type Verdict } from "./marks";
import type { Scene } from "./scene";

const TRAINING_LABELS = ["noisy", "cleaned", "true"] as const;
const COLOURS = { noisy: "#e69f00", cleaned: "var(--accent)", true: "var(--muted)" };

export function Scores({ trial: { figures }, showTruth }: Scene) {
  const known = (text: string) => (showTruth ? text : "?");
  const tally = (rows: number) => known(count(rows));
  const ratio = (share: number | null) => known(share === null ? "–" : percent(share));
  return (
    <div class="panel stack result scores">
      <div>
        <h2>{plural(figures.flagged, "row")} suspected</h2>
        <span class="muted note">
          {showTruth
            ? `${count(+figures.flips_asked.toFixed(1))} flips asked for, ${count(figures.flips_made)} made`
            : "Guess, then show the truth"}
        </span>
      </div>
      <dl class="tiles">
        <Tile name="Found" verdict="found" value={tally(figures.found)} />
        <Tile name="Missed" verdict="missed" value={tally(figures.missed)} />
        <Tile name="False alarms" verdict="false alarm" value={tally(figures.false_alarms)} />
        <Tile name="Precision" value={ratio(figures.precision)} />
        <Tile name="Recall" value={ratio(figures.recall)} />
      </dl>
      <TestErrors figures={showTruth ? figures : null} />
    </div>
  );
}

function Tile({ name, verdict, value }: { name: string; verdict?: Verdict; value: string }) {
  return (
    <div>
      <dt>
        {verdict && <Key verdict={verdict} />} {name}
      </dt>
      <dd>{value}</dd>
    </div>
  );
}

function TestErrors({ figures }: { figures: Figures | null }) {
  const errors = TRAINING_LABELS.map((labels) => figures?.[`error_${labels}`] ?? 0);
  const longest = Math.max(0.25, ...errors);
  return (
    <div>
      <h2>Test error, trained on</h2>
      <div class="bars">
        {TRAINING_LABELS.map((labels, place) => (
          <div key={labels} class={labels}>
            <span>{labels} labels</span>
            <Bar share={(errors[place] ?? 0) / longest} colour={COLOURS[labels]} />
            <b>{figures ? `${(100 * (errors[place] ?? 0)).toFixed(1)}%` : "?"}</b>
          </div>
        ))}
      </div>
      <p class="note muted">{figures ? gainInWords(figures) : "Will cleaning help?"}</p>
    </div>
  );
}

function gainInWords({ gain, gain_low: low, gain_high: high }: Figures): string {
  const signed = (share: number) => `${share < 0 ? "−" : "+"}${inPercent(Math.abs(share))}`;
  const verdict = low > 0 ? "better" : high < 0 ? "worse" : "no clear difference";
  return `Gain from cleaning: ${signed(gain)} points (95% interval ${signed(low)} to ${signed(high)}), ${verdict}.`;
}
