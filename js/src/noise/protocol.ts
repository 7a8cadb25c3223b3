/** What the kernel sends. Classes are codes: places in the list of names, with -1 for none. */

import type { Joint } from "../matrix/joint";

/** `matrix[given][truth]`. */
export type Matrix = number[][];

export interface Setting {
  model: string;
  trainingRows: number;
  testRows: number;
  features: string[];
  /** The names of the rows that are drawn. */
  rows: string[];
}

export type Coordinates = [across: (number | null)[], up: (number | null)[]];

/** The names are those of `Simulation.runs`. */
export type Figures = Record<
  | `flips_${"asked" | "made"}`
  | "flagged"
  | "found"
  | "missed"
  | "false_alarms"
  | "precision"
  | "recall"
  | `error_${"noisy" | "cleaned" | "true"}`
  | `gain${"" | "_low" | "_high"}`,
  number
>;

export interface Points {
  given: number[];
  truth: number[];
  likely: number[];
  flagged: boolean[];
  /** The probability of the given label. */
  confidence: number[];
}

export interface Row {
  name: string;
  given: number;
  truth: number;
  likely: number;
  suggested: number;
  quality: number;
  /** How many classes reach their threshold. */
  passing: number;
  odds: { code: number; probability: number; passes: boolean }[];
}

export interface Outcome {
  figures: Figures;
  /** Rows to flip in each cell, and rows flipped. */
  asked: Matrix;
  made: Matrix;
  estimated: Matrix;
  joint: Joint;
  thresholds: (number | null)[];
  points: Points;
  examples: Row[];
  ranking: Row[];
  warnings: string[];
  seconds: number;
}

/** An outcome, with the matrix that it is the outcome of. */
export interface Trial extends Outcome {
  matrix: Matrix;
}
