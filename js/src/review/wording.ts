/** Labels, decisions and lists in words. */

import type { Decision, Label, Listing, Query, Row, Setup, Verdict } from "../protocol";
import { isSame, type Outcome, outcomeOf, suggestion } from "./actions/outcome";

export function labelText(setup: Setup, label: Label): string {
  const names = label.map((code) => setup.classes[code]);
  return names.length ? names.join(", ") : setup.tags ? "no tags" : "no label";
}

export function optionsText(setup: Setup, options: Label[]): string {
  return options.map((label) => labelText(setup, label)).join(" or ");
}

export function acceptName(setup: Setup, row: Row, verdict: Verdict | null): string {
  if (!suggestion(row)) return "No suggestion";
  const { label } = outcomeOf(setup, row, verdict, "accept");
  if (!setup.tags) return `Change to ${labelText(setup, label)}`;
  const present = verdict?.label ?? row.given;
  if (isSame(label, present)) return "Accept these tags";
  const added = label.filter((tag) => !present.includes(tag));
  const removed = present.filter((tag) => !label.includes(tag));
  const removal = `${added.length ? "; remove" : "Remove"} ${labelText(setup, removed)}`;
  return (added.length ? `Add ${labelText(setup, added)}` : "") + (removed.length ? removal : "");
}

export function rejectName(setup: Setup, row: Row, verdict: Verdict | null): string {
  if (!setup.tags) return `Keep ${labelText(setup, row.given)}`;
  const { label } = outcomeOf(setup, row, verdict, "reject");
  if (!isSame(label, verdict?.label ?? row.given)) return "Restore the given tags";
  return isSame(label, row.given) ? "Keep the tags" : "Keep the edited tags";
}

export function unsureName(setup: Setup, row: Row, verdict: Verdict | null): string {
  const { label } = outcomeOf(setup, row, verdict, "unsure");
  return isSame(label, row.given) ? "Unsure" : "Unsure, keep edits";
}

type Given = Pick<Row, "given" | "options">;

export type Effect = "changed" | "kept" | "excluded" | "unsure";

/** What became of the row. An accepted suggestion can be the very label that it had. */
export function effectOf(row: Given, { decision, label }: Outcome): Effect {
  if (decision === "exclude") return "excluded";
  if (decision === "unsure") return "unsure";
  return isSame(label, row.given) ? "kept" : "changed";
}

/** A verb and, where there is one to name, the label. */
export function verdictWords(setup: Setup, row: Given, verdict: Outcome): [string, string?] {
  const effect = effectOf(row, verdict);
  const label = labelText(setup, verdict.label);
  if (row.options) return effect === "kept" || effect === "changed" ? ["chose", label] : [effect];
  if (effect === "kept") return ["kept", label];
  if (effect === "changed") return ["changed to", label];
  return isSame(verdict.label, row.given) ? [effect] : [`${effect}, now`, label];
}

export function verdictText(setup: Setup, row: Given, verdict: Outcome): string {
  return verdictWords(setup, row, verdict).join(" ");
}

const BULK_NAMES: Record<Decision, string> = {
  accept: "Accept the suggestions",
  reject: "Keep the given labels",
  relabel: "Another class",
  exclude: "Exclude",
  unsure: "Mark unsure",
};

export function bulkName(setup: Setup, decision: Decision, onlyTag?: number): string {
  const tag = setup.classes[onlyTag ?? -1];
  if (decision === "reject" && setup.tags) return tag ? `Keep ${tag} as it is` : "Keep the tags";
  return BULK_NAMES[decision] + (tag ? ` for ${tag}` : "");
}

export function classNoun(setup: Setup): string {
  return setup.tags ? "tag" : "class";
}

export const LIST_TITLES = {
  queue: "To review",
  suspected: "Suspected",
  all: "All rows",
  chosen: "Chosen rows",
  lasso: "On the map",
  unreadable: "Unreadable pictures",
  unflagged: "Not suspected",
  uncounted: "In no cell",
  unlabelled: "No label",
  spot_check: "Spot check",
  changes: "Which label is right?",
  informative: "Most informative",
  duplicates: "Copies",
  leaks: "Leaks",
  outliers: "Fit no class",
};

export function listTitle(
  classes: string[],
  query: Required<Query>,
  { like, annotator }: Listing,
): string {
  const name = (code: number | null) => classes[code ?? -1];
  switch (query.scope) {
    case "cell":
      if (query.likely === null) return `Given ${name(query.given)}`;
      if (query.given === null) return `Suggested ${name(query.likely)}`;
      return `Given ${name(query.given)}, suggested ${name(query.likely)}`;
    case "pair":
      return `Between ${name(query.given)} and ${name(query.likely)}`;
    case "tag":
      if (query.given === null) return `Suspected for ${name(query.tag)}`;
      return `Probably ${query.given ? "extra" : "missing"}: ${name(query.tag)}`;
    case "votes":
      return `${annotator}: voted ${name(query.given) ?? "anything"}, suggested ${name(query.likely) ?? "anything"}`;
    case "similar":
      return `Like row ${like}`;
    default:
      return LIST_TITLES[query.scope];
  }
}
