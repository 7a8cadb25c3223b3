/** The cells of the confident joint, and what they mean in words. */

import { compact, count, percent, plural } from "../format";
import type { Confusion, Joint } from "../protocol";

/** One cell, or with one side null a whole row or column. */
export interface Cell {
  given: number | null;
  likely: number | null;
}

export type Measure = "counts" | "estimate" | "percent";

export const MEASURES = [
  ["counts", "Counts"],
  ["estimate", "Estimate"],
  ["percent", "%"],
] as const;

export interface Figures {
  counts: number;
  estimate: number;
  percent: number;
  decided: number;
}

export function figuresAt(joint: Joint, row: number, column: number): Figures {
  const estimate = joint.estimates[row]?.[column] ?? 0;
  return {
    counts: joint.counts[row]?.[column] ?? 0,
    estimate,
    percent: estimate / (joint.sizes[row] || 1),
    decided: joint.decided?.[row]?.[column] ?? 0,
  };
}

export function cellText(figures: Figures, measure: Measure): string {
  if (figures[measure] === 0) return "";
  return measure === "percent" ? percent(figures.percent) : compact(figures[measure]);
}

export function cellName(
  classes: string[],
  [given, likely, rows]: Confusion,
  ofVotes?: boolean,
): string {
  return `${ofVotes ? "voted" : "given"} ${classes[given]}, likely ${classes[likely]}: ${plural(rows, "row")}`;
}

export function cellMeaning(
  given: string,
  likely: string,
  figures: Figures,
  isPlain?: boolean,
): string {
  const rows = `${plural(figures.counts, "row")} labelled ${given}`;
  const look = figures.counts === 1 ? "looks" : "look";
  const seen = `${rows} ${look} like ${likely}${given === likely ? " too" : ""}.`;
  const share = `${percent(figures.percent)} of the rows with this label`;
  const estimate = `Allowing for rows in no cell, an estimated ${count(figures.estimate)}: ${share}.`;
  const decided = figures.decided ? ` ${count(figures.decided)} reviewed.` : "";
  return isPlain ? seen + decided : `${seen} ${estimate}${decided}`;
}
