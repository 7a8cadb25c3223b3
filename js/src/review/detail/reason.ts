/** Why the row is in this list, in a sentence. */

import { count, percent } from "../../format";
import type { Copies, Detail, Row, Setup } from "../../protocol";
import { labelOf } from "../actions/copies";
import { isSame, suggestion } from "../actions/outcome";
import type { Session } from "../state/session";

const LONGEST_REPEATED = 24;

function asSuspect({ classes, tags, votes }: Setup, row: Row, detail: Detail): string {
  const { opinion, given } = row;
  if (!opinion) return "";
  if (detail.unscored) return detail.unscored;
  const { errorProbability, isIssue, isLearnt, rank, driver } = opinion;
  const ranked = rank ? `Rank #${count(rank)} by suspicion. ` : "";
  const score =
    errorProbability === null ? ranked : `Chance of an error: ${percent(errorProbability)}. `;
  if (isLearnt && !isIssue) return `${score}It fits a pattern of errors.`;
  if (votes) return score + (isIssue ? "The votes leave this label in doubt." : "");
  if (!isIssue && !suggestion(row)) return `${score}The model agrees with the label.`;
  const code = tags ? driver : (suggestion(row)?.[0] ?? -1);
  const name = classes[code];
  const isNamed = name !== undefined && (tags || name.length <= LONGEST_REPEATED);
  const expected = tags && given.includes(code) ? "did not expect" : "expected";
  const guess = `The model ${expected} ${isNamed ? `“${name}”` : "another label"}.`;
  const doubt =
    errorProbability === null ? " The row may be mislabelled, or just hard to predict." : "";
  return score + guess + doubt;
}

/** By the labels that the rows have now. The kernel sends those that differ first. */
function asCopy(session: Session, row: Row, { size, others }: Copies): string {
  const kept = [row, ...others].filter(
    ({ position }) => session.verdictAt(position)?.decision !== "exclude",
  );
  const [first = [], ...rest] = kept.map((each) => labelOf(session, each));
  const differ = rest.some((label) => !isSame(label, first));
  return `${count(size)} rows are the same or nearly, and ${differ ? "their labels differ" : "they have one label"}.`;
}

function asLeak({ labelsDiffer }: Copies): string {
  const label = labelsDiffer ? "another label" : "the same label";
  return `The training set has this row, or nearly, with ${label}. Exclude it for a fair test.`;
}

function asOutlier({ classes }: Setup, { evidence: [best] }: Detail): string {
  const guess = best && ` The model's best guess is “${classes[best.code]}”.`;
  return `It is unlike the rows of every class, so no label may be right.${guess ?? ""}`;
}

export function reason(session: Session, row: Row, detail: Detail): string {
  const { setup, query } = session;
  if (row.options) return "To keep the check fair, it is not shown which label is the model's.";
  if (session.isInformative && !detail.unscored)
    return "The model is least sure of rows like this one, so your answer teaches it the most.";
  if (detail.copies)
    return query.scope === "leaks" ? asLeak(detail.copies) : asCopy(session, row, detail.copies);
  return query.scope === "outliers" ? asOutlier(setup, detail) : asSuspect(setup, row, detail);
}
