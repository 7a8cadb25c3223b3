/** Why a row is suspected: its probabilities against the class thresholds, drawn and in words. */

import { Fragment } from "preact";
import { percent } from "../../format";
import type { Detail, Evidence as Odds, Row, Setup } from "../../protocol";
import { Bar } from "../../ui/Bar";
import { suggestion } from "../actions/outcome";

const LONGEST_REPEATED = 24;
const COLOURS = { given: "var(--accent)", suggested: "#e8801f", "": "var(--edge)" };

/** Why the row is here, in a sentence. */
export function reason({ classes, tags }: Setup, row: Row, detail: Detail): string {
  const [{ opinion, given }, { evidence: bars, unscored }] = [row, detail];
  if (!opinion) return "";
  if (unscored) return unscored;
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
  const unflagged = opinion.isLearnt
    ? "Not flagged, but it fits a pattern of errors. "
    : "Not flagged. ";
  const isLong = !tags && suggestion(row) && String(classes[code]).length > LONGEST_REPEATED;
  const named = isLong ? "the suggestion" : `“${classes[code]}”`;
  const lead = opinion.isIssue ? "" : unflagged;
  return `${lead}The model puts ${named} at ${percent(probability)}${against}${ending ?? ""}.`;
}

export function Evidence({ setup, row, bars }: { setup: Setup; row: Row; bars: Odds[] }) {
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
            <span class="name">
              {setup.classes[code]} <span class="muted">{role(code)}</span>
            </span>
            <Bar share={probability} colour={COLOURS[role(code)]} threshold={threshold} />
            <span>{percent(probability)}</span>
          </Fragment>
        ))}
      </div>
    </div>
  );
}
