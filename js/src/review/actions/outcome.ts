/** What each decision would make of a row's label. */

import type { Decision, Label, Row, Setup, Verdict } from "../../protocol";

export type Outcome = Pick<Verdict, "decision" | "label">;

export function isSame(first: Label, second: Label): boolean {
  return first.length === second.length && first.every((code) => second.includes(code));
}

/** The suggested label, where it is not the given one. */
export function suggestion(row: Row): Label | undefined {
  const suggested = row.opinion?.suggested;
  return suggested && !isSame(suggested, row.given) ? suggested : undefined;
}

export function toggled(tags: Label, tag: number): Label {
  const others = tags.filter((code) => code !== tag);
  return tags.includes(tag) ? others : [...others, tag].sort((a, b) => a - b);
}

/** The tags on screen with the suggested additions and removals: all, or those of one tag. */
function withSuggestions(row: Row, present: Label, onlyTag?: number): Label {
  const suggested = suggestion(row) ?? row.given;
  const isOutstanding = (tag: number) =>
    suggested.includes(tag) !== row.given.includes(tag) &&
    suggested.includes(tag) !== present.includes(tag);
  const tags = onlyTag === undefined ? [...row.given, ...suggested] : [onlyTag];
  return tags.filter(isOutstanding).reduce(toggled, present);
}

function tagsOutcome(row: Row, verdict: Verdict | null, key: Decision, onlyTag?: number): Outcome {
  const present = verdict?.label ?? row.given;
  const isSuggested = (tags: Label) => isSame(tags, suggestion(row) ?? row.given);
  if (key === "unsure" || (key === "reject" && onlyTag !== undefined))
    return { decision: key, label: present };
  // Rejecting takes back an accepted suggestion, but never a toggle.
  const isAccepted = verdict?.decision === "accept" && isSuggested(present);
  const kept = isAccepted ? row.given : present;
  const label = key === "accept" ? withSuggestions(row, present, onlyTag) : kept;
  if (isSame(label, row.given)) return { decision: "reject", label };
  return { decision: key === "accept" && isSuggested(label) ? "accept" : "relabel", label };
}

/** The outcome of a decision that needs no class chosen, on a row that now has this verdict. */
export function outcomeOf(
  setup: Setup,
  row: Row,
  verdict: Verdict | null,
  decision: Decision,
  onlyTag?: number,
): Outcome {
  if (setup.tags && decision !== "exclude") return tagsOutcome(row, verdict, decision, onlyTag);
  if (decision !== "accept") return { decision, label: row.given };
  const suggested = suggestion(row);
  return suggested ? { decision, label: suggested } : { decision: "reject", label: row.given };
}
