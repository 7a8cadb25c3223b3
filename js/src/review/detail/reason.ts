/** Why the row is in this list, in a sentence. */

import { count, percent } from "../../format";
import type { Copies, Detail, Row, Setup } from "../../protocol";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";

const LONGEST_REPEATED = 24;

function asSuspect({ classes, tags, votes }: Setup, row: Row, detail: Detail): string {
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
  const { errorProbability, isIssue, rank } = opinion;
  const ranked = rank ? `Rank #${count(rank)}. ` : "";
  const chance =
    errorProbability === null ? ranked : `Chance of an error: ${percent(errorProbability)}. `;
  if (votes) return chance + (isIssue ? "The votes leave this label in doubt." : lead);
  // The model's 97% would be read as the chance of an error, which nothing has shown yet.
  if (errorProbability === null) {
    const expected = tags && given.includes(code) ? "did not expect" : "expected";
    const guess = `The model ${expected} ${isLong ? "another label" : named}. `;
    const doubt = `${guess}The row may be mislabelled, or just hard to predict.`;
    return chance + (isIssue ? doubt : lead);
  }
  return `${chance}${lead}The model puts ${named} at ${percent(probability)}${against}${ending ?? ""}.`;
}

function asCopy({ size, labelsDiffer }: Copies): string {
  const labels = labelsDiffer ? "their labels differ" : "they have one label";
  return `${count(size)} rows are the same or nearly, and ${labels}.`;
}

function asLeak({ labelsDiffer }: Copies): string {
  const label = labelsDiffer ? "another label" : "the same label";
  return `The training set has this row, or nearly, with ${label}. Exclude it for a fair test.`;
}

function asOutlier({ classes }: Setup, { evidence: [best] }: Detail): string {
  const guess =
    best && ` The model's best guess is “${classes[best.code]}”, at ${percent(best.probability)}.`;
  return `It is unlike the rows of every class, so no label may be right.${guess ?? ""}`;
}

export function reason(session: Session, row: Row, detail: Detail): string {
  const { setup, query } = session;
  if (row.options) return "To keep the check fair, it is not shown which label is the model's.";
  if (session.isInformative && !detail.unscored)
    return "The model is least sure of rows like this one, so your answer teaches it the most.";
  if (detail.copies) return (query.scope === "leaks" ? asLeak : asCopy)(detail.copies);
  return query.scope === "outliers" ? asOutlier(setup, detail) : asSuspect(setup, row, detail);
}
