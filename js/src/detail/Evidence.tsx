/** Why a row is suspected: its probabilities against the class thresholds, drawn and in words. */

import { Fragment } from "preact";
import { percent } from "../format";
import type { Evidence as Bar, Row, Setup } from "../review/protocol";
import { suggestion } from "../review/wording";

function againstThreshold({ probability, threshold }: Bar): string {
  if (threshold === null) return percent(probability);
  const side = probability >= threshold - 1e-6 ? "passing" : "short of";
  return `${percent(probability)}, ${side} its threshold of ${percent(threshold)}`;
}

function sentence({ classes, tags }: Setup, row: Row, bars: Bar[]): string {
  const bar = (code: number | undefined) => bars.find((each) => each.code === code);
  if (row.opinion?.quality === null && row.given.length) {
    return "This class has too few rows for the model to check.";
  }
  const lead = row.opinion?.isIssue ? "The model" : "Not flagged. The model";
  const driver = bar(row.opinion?.driver);
  if (tags) {
    if (!driver) return "This row has no tags to check.";
    const has = row.given.includes(driver.code) ? "has" : "lacks";
    return `${lead} gives ${classes[driver.code]}, which the row ${has}, ${againstThreshold(driver)}.`;
  }
  const [given, rival] = [bar(row.given[0]), bar(suggestion(row)?.[0])];
  if (!rival) return given ? `${lead} gives the given label ${againstThreshold(given)}.` : "";
  const own = given ? `, and the given label ${percent(given.probability)}` : "";
  return `${lead} gives ${classes[rival.code]} ${againstThreshold(rival)}${own}.`;
}

export function Evidence({ setup, row, bars }: { setup: Setup; row: Row; bars: Bar[] }) {
  const look = (code: number) =>
    row.given.includes(code) ? "given" : row.opinion?.suggested.includes(code) ? "rival" : "";
  return (
    <div class="evidence">
      <h3>
        Probability <span class="tick" /> threshold
      </h3>
      <div class="bars">
        {bars.map(({ code, probability, threshold }) => (
          <Fragment key={code}>
            <span class="clip" title={setup.classes[code]}>
              {setup.classes[code]}
            </span>
            <span class="track">
              <i class={look(code)} style={{ width: `${100 * probability}%` }} />
              {threshold !== null && <span class="tick" style={{ left: `${100 * threshold}%` }} />}
            </span>
            <span>{percent(probability)}</span>
            <span class="muted">{{ given: "given", rival: "suggested", "": "" }[look(code)]}</span>
          </Fragment>
        ))}
      </div>
      <p class="muted small">{sentence(setup, row, bars)}</p>
    </div>
  );
}
