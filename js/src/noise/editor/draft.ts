/** The matrix being edited, the preset that it came from, and the way back. */

import { batch, type Signal, signal } from "@preact/signals";
import type { Bridge, Params } from "../../bridge";
import type { Matrix } from "../../protocol";
import { latestOnly } from "../latest";
import { isSame, noiseLevel } from "./shares";

/** What the kernel makes a matrix from. */
export type Recipe = Params<"preset"> & { seed: number };

interface Version {
  matrix: Matrix;
  recipe: Recipe;
}

const FIRST: Recipe = { preset: "none", level: 0, pair: [0, 1], sparsity: 0.5, seed: 0 };
const MOST_UNDOS = 100;

export class Draft {
  readonly names: string[];
  readonly start: Matrix;
  readonly estimatedLevel: number | null;
  readonly matrix: Signal<Matrix>;
  readonly recipe = signal(FIRST);
  readonly past = signal<Version[]>([]);
  readonly error = signal("");
  readonly #bridge: Bridge;
  #version: Version;
  /** Changes made by one gesture, such as a drag, are undone together. */
  #gesture: unknown;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
    this.names = bridge.trait<string[]>("_names").peek();
    this.start = bridge.trait<Matrix>("_start").peek();
    this.estimatedLevel = bridge.trait<number | null>("_estimated_level").peek();
    this.matrix = bridge.trait("value");
    this.#version = this.#byHand(this.matrix.peek());
    this.recipe.value = this.#version.recipe;
  }

  /** Takes in the changes of Python and of other views. Returns the way to stop. */
  follow(): () => void {
    return this.matrix.subscribe((matrix) => this.edit(matrix));
  }

  edit(matrix: Matrix, gesture: unknown = {}): void {
    if (isSame(matrix, this.#version.matrix)) return;
    this.#remember(gesture);
    this.#show(this.#byHand(matrix));
  }

  adjust(change: Partial<Recipe>, gesture: unknown = {}): void {
    this.#remember(gesture);
    this.recipe.value = { ...this.recipe.value, ...change };
    this.#fetch();
  }

  undo(): void {
    const previous = this.past.value.at(-1);
    if (!previous) return;
    this.past.value = this.past.value.slice(0, -1);
    this.#gesture = undefined;
    this.#show(previous);
  }

  #fetch = latestOnly(async () => {
    const [recipe, before] = [this.recipe.value, this.#version];
    if (recipe === before.recipe) return;
    try {
      const matrix = await this.#bridge.request("preset", recipe);
      // An edit or an undo that came meanwhile wins, and a slider that moved on stays put.
      if (this.#version === before && this.recipe.value !== before.recipe) {
        this.#version = { matrix, recipe };
        this.matrix.value = matrix;
      }
      this.error.value = "";
    } catch (error) {
      this.error.value = (error as Error).message;
    }
  });

  #remember(gesture: unknown): void {
    if (gesture !== this.#gesture && this.past.value.at(-1) !== this.#version) {
      this.past.value = [...this.past.value.slice(1 - MOST_UNDOS), this.#version];
    }
    this.#gesture = gesture;
  }

  #show(version: Version): void {
    this.#version = version;
    batch(() => {
      this.recipe.value = version.recipe;
      this.matrix.value = version.matrix;
    });
  }

  #byHand(matrix: Matrix): Version {
    const level = noiseLevel(matrix);
    const preset = level > 1e-9 ? "custom" : "none";
    return { matrix, recipe: { ...this.recipe.peek(), preset, level, custom: matrix } };
  }
}
