/** Edits to a noise matrix that keep each column's sum at 1, and shares as people type them. */

import type { Matrix } from "../../protocol";

export function shareAt(matrix: Matrix, given: number, truth: number): number {
  return matrix[given]?.[truth] ?? 0;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function noiseLevel(matrix: Matrix): number {
  return Math.max(0, 1 - sum(matrix.map((_, code) => shareAt(matrix, code, code))) / matrix.length);
}

export function isSame(first: Matrix, second: Matrix): boolean {
  return first.every((row, given) =>
    row.every((share, truth) => Math.abs(share - shareAt(second, given, truth)) < 1e-9),
  );
}

/** A cell can grow until the diagonal has nothing left to give. */
export function largestShare(matrix: Matrix, given: number, truth: number): number {
  return given === truth ? 1 : shareAt(matrix, given, truth) + shareAt(matrix, truth, truth);
}

/** The diagonal takes up a change to another cell; the other cells share a change to it. */
export function withShare(matrix: Matrix, given: number, truth: number, asked: number): Matrix {
  const share = Math.max(0, Math.min(asked, largestShare(matrix, given, truth)));
  const flipped = 1 - shareAt(matrix, truth, truth);
  const next = (old: number, code: number) => {
    if (code === given) return share;
    if (code === truth) return largestShare(matrix, given, truth) - share;
    if (given !== truth) return old;
    return (1 - share) * (flipped > 1e-9 ? old / flipped : 1 / (matrix.length - 1));
  };
  return matrix.map((row, code) => row.with(truth, +next(row[truth] ?? 0, code).toFixed(12)));
}

/** A share in percent, to one decimal unless that would hide it. */
export function inPercent(share: number): number {
  return +(100 * share).toFixed(Math.abs(share) < 0.001 ? 2 : 1);
}

/** Reads "12.5", "12,5" and "12.5 %". Anything else is NaN. */
export function readPercent(text: string): number {
  return Number(text.replace(",", ".").replace(/%\s*$/, "")) / 100;
}
