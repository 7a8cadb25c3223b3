/** Labels, decisions and lists in words. */

import type { Decision, Label, Query, Row, Setup, Verdict } from "./protocol";

/** About how many pixels the longest of these texts takes. */
export function widthOf(texts: string[]): number {
  return 7 * texts.reduce((length, text) => Math.max(length, text.length), 0);
}

function isSame(first: Label, second: Label): boolean {
  return first.length === second.length && first.every((code) => second.includes(code));
}

export function labelText(setup: Setup, label: Label): string {
  const names = label.map((code) => setup.classes[code]);
  return names.length ? names.join(", ") : setup.tags ? "no tags" : "no label";
}

/** The suggested label, where accepting it would change something. */
export function suggestion(row: Row): Label | undefined {
  const suggested = row.opinion?.suggested;
  return suggested && !isSame(suggested, row.given) ? suggested : undefined;
}

export function acceptName(setup: Setup, row: Row): string {
  const suggested = suggestion(row);
  if (!suggested) return "No suggestion";
  if (!setup.tags) return `Change to ${labelText(setup, suggested)}`;
  const added = suggested.filter((tag) => !row.given.includes(tag));
  const removed = row.given.filter((tag) => !suggested.includes(tag));
  const removal = `${added.length ? "; remove" : "Remove"} ${labelText(setup, removed)}`;
  return (added.length ? `Add ${labelText(setup, added)}` : "") + (removed.length ? removal : "");
}

export function rejectName(setup: Setup, row: Row): string {
  return `Keep ${setup.tags ? "the tags" : labelText(setup, row.given)}`;
}

export function verdictText(setup: Setup, row: Row, verdict: Verdict): string {
  if (verdict.decision === "exclude") return "excluded";
  if (verdict.decision === "unsure") return "unsure";
  const isKept = verdict.decision === "reject" || (isSame(verdict.label, row.given) && setup.tags);
  return `${isKept ? "kept" : "changed to"} ${labelText(setup, verdict.label)}`;
}

export const BULK_NAMES: Record<Decision, string> = {
  accept: "Accept the suggestions",
  reject: "Keep the given labels",
  relabel: "Another class",
  exclude: "Exclude",
  unsure: "Mark unsure",
};

export function listTitle({ classes }: Setup, query: Query): string {
  const name = (code: number | null) => classes[code ?? -1];
  switch (query.scope) {
    case "cell":
      if (query.likely === null) return `Given ${name(query.given)}`;
      if (query.given === null) return `Likely ${name(query.likely)}`;
      return `Given ${name(query.given)}, likely ${name(query.likely)}`;
    case "tag":
      if (query.given === null) return `Suspected for ${name(query.tag)}`;
      return `Probably ${query.given ? "extra" : "missing"}: ${name(query.tag)}`;
    default:
      return {
        suspected: "Suspected",
        all: "All rows",
        unflagged: "Not flagged",
        uncounted: "In no cell",
        unlabelled: "No label",
        spot_check: "Spot check",
      }[query.scope];
  }
}
