/** Why a row is suspected: its probabilities against the class thresholds, drawn and in words. */

import { Fragment } from "preact";
import { percent } from "../../format";
import type { Evidence as Odds, Row, Setup } from "../../protocol";
import { Bar } from "../../ui/Bar";
import { suggestion } from "../actions/outcome";

const COLOURS = { given: "var(--accent)", suggested: "#e8801f", "": "var(--edge)" };

function sentence({ classes, tags }: Setup, row: Row, bars: Odds[]): string {
  const { opinion, given } = row;
  if (opinion?.quality === null && given.length)
    return "This class has too few rows to be checked.";
  const subject = tags ? opinion?.driver : (suggestion(row) ?? given)[0];
  const bar = bars.find(({ code }) => code === subject);
  if (!bar) return "";
  const { code, probability, threshold } = bar;
  const side = probability >= (threshold ?? 0) - 1e-6 ? "passing" : "short of";
  const against = threshold === null ? "" : `, ${side} the threshold of ${percent(threshold)}`;
  const own = bars.find((each) => each !== bar && each.code === given[0]);
  const ending = tags
    ? `; the row ${given.includes(code) ? "has" : "lacks"} this tag`
    : own && `, and the given label at ${percent(own.probability)}`;
  const often = tags ? (given.includes(code) ? "lack" : "need") : "turn out to be";
  const learnt = `Not flagged, but rows like it often ${often} “${classes[code]}”. `;
  const lead = opinion?.isLearnt ? learnt : opinion?.isIssue ? "" : "Not flagged. ";
  return `${lead}The model puts “${classes[code]}” at ${percent(probability)}${against}${ending ?? ""}.`;
}

export function Evidence({ setup, row, bars }: { setup: Setup; row: Row; bars?: Odds[] }) {
  if (!bars) return <div class="evidence" />;
  const role = (code: number) =>
    row.given.includes(code) ? "given" : row.opinion?.suggested.includes(code) ? "suggested" : "";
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
            <Bar share={probability} colour={COLOURS[role(code)]} threshold={threshold} />
            <span>{percent(probability)}</span>
            <span class="muted">{role(code)}</span>
          </Fragment>
        ))}
      </div>
      <p class="muted small">{sentence(setup, row, bars)}</p>
    </div>
  );
}
