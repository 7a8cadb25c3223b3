/** What the kernel makes a matrix from, and the way back from a matrix. */

import type { Params } from "../../bridge";
import type { Matrix } from "../../protocol";
import { isSame, noiseLevel, shareAt } from "../matrix/shares";

export type Recipe = Params<"preset"> & { seed: number };

export const FIRST: Recipe = { preset: "none", level: 0, pair: [0, 1], sparsity: 0.5, seed: 0 };

export function asCustom(matrix: Matrix): Partial<Recipe> {
  const level = noiseLevel(matrix);
  return { preset: level > 1e-9 ? "custom" : "none", level, custom: matrix };
}

/** Python sends a matrix and not its preset, yet the controls should show what was asked for. */
export function recognised(matrix: Matrix): Partial<Recipe> {
  const [size, level, noisy] = [matrix.length, noiseLevel(matrix), noisyClasses(matrix)];
  const has = (flip: (given: number, truth: number) => number) =>
    isSame(
      matrix.map((row, given) =>
        row.map((share, truth) => (given === truth ? share : flip(given, truth))),
      ),
      matrix,
    );
  if (noisy.length === 0) return asCustom(matrix);
  if (has(() => level / (size - 1))) return { preset: "uniform", level };
  if (has((given, truth) => (given === (truth + 1) % size ? level : 0)))
    return { preset: "next_class", level };
  const [first = 0, second = 0] = noisy;
  const [pair, share] = [[first, second], (level * size) / 2];
  if (has((given, truth) => (pair.includes(given) && pair.includes(truth) ? share : 0)))
    return { preset: "swap", level: share, pair: [first, second] };
  return asCustom(matrix);
}

export function noisyClasses(matrix: Matrix): number[] {
  return [...matrix.keys()].filter((code) => shareAt(matrix, code, code) < 1 - 1e-9);
}
