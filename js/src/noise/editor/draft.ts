/** The matrix being edited, the preset that it came from, and the way back. */

import { batch, type Signal, signal } from "@preact/signals";
import { abbreviate } from "../../abbreviate";
import type { Bridge } from "../../bridge";
import type { Matrix, Step } from "../../protocol";
import { latestOnly } from "../latest";
import { inPercent, isSame } from "../matrix/shares";
import { asCustom, FIRST, noisyClasses, type Recipe, recognised } from "./recipe";

interface Version {
  matrix: Matrix;
  recipe: Recipe;
}

export interface Source {
  matrix: Signal<Matrix>;
  start: Matrix;
  estimate: Matrix | null;
}

const NAME_LENGTH = 18;
const REFUSAL_MS = 5000;
const MOST_UNDOS = 100;

export class Draft {
  readonly names: string[];
  /** The names, cut to fit in a sentence or a list. */
  readonly short: string[];
  readonly start: Matrix;
  readonly estimate: Matrix | null;
  readonly matrix: Signal<Matrix>;
  readonly recipe = signal(FIRST);
  /** Where each kind of step would lead; the next is last. */
  readonly steps = { undo: signal<Version[]>([]), redo: signal<Version[]>([]) };
  readonly error = signal("");
  /** Why the last change went less far than was asked. */
  readonly refusal = signal("");
  readonly #bridge: Bridge;
  #version: Version;
  /** Changes made by one gesture, such as a drag, are undone together. */
  #gesture: unknown;
  #refusalTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(bridge: Bridge, source: Source) {
    this.#bridge = bridge;
    this.names = bridge.trait<string[]>("_names").peek();
    this.short = abbreviate(this.names, NAME_LENGTH);
    this.start = source.start;
    this.estimate = source.estimate;
    this.matrix = source.matrix;
    this.#version = this.#versionOf(this.matrix.peek(), recognised);
    this.recipe.value = this.#version.recipe;
  }

  /** Takes in the changes of Python and of other views. Returns the way to stop. */
  follow(): () => void {
    return this.matrix.subscribe((matrix) => this.edit(matrix));
  }

  /** A gesture marks an edit by hand, which stays custom even as it passes through a preset. */
  edit(matrix: Matrix, gesture?: unknown): void {
    if (isSame(matrix, this.#version.matrix)) return;
    this.#remember(gesture ?? {});
    this.#show(this.#versionOf(matrix, gesture ? asCustom : recognised));
  }

  adjust(change: Partial<Recipe>, gesture: unknown = {}): void {
    this.#remember(gesture);
    const recipe = { ...this.recipe.value, ...change };
    const pattern =
      recipe.preset === "estimated" ? this.estimate : recipe.preset === "custom" && recipe.custom;
    const [noisy, size] = [pattern ? noisyClasses(pattern).length : Infinity, this.names.length];
    const reason = `Only ${noisy} of ${size} classes ${noisy === 1 ? "has" : "have"} noise`;
    const isTooHigh = recipe.level > noisy / size;
    this.refuse(isTooHigh ? `${reason}, so it stops at ${inPercent(noisy / size)}%.` : "");
    this.recipe.value = isTooHigh ? { ...recipe, level: noisy / size } : recipe;
    this.#fetch();
  }

  refuse(reason: string): void {
    this.refusal.value = reason;
    clearTimeout(this.#refusalTimer);
    if (reason) this.#refusalTimer = setTimeout(() => this.refuse(""), REFUSAL_MS);
  }

  step(kind: Step): void {
    const [from, back] = [this.steps[kind], this.steps[kind === "undo" ? "redo" : "undo"]];
    const version = from.value.at(-1);
    if (!version) return;
    from.value = from.value.slice(0, -1);
    back.value = [...back.value, this.#version];
    this.#gesture = undefined;
    this.#show(version);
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
    const { undo, redo } = this.steps;
    if (gesture !== this.#gesture && undo.value.at(-1) !== this.#version) {
      undo.value = [...undo.value.slice(1 - MOST_UNDOS), this.#version];
    }
    redo.value = [];
    this.#gesture = gesture;
  }

  #show(version: Version): void {
    this.#version = version;
    batch(() => {
      this.refuse("");
      this.recipe.value = version.recipe;
      this.matrix.value = version.matrix;
    });
  }

  #versionOf(matrix: Matrix, read: (matrix: Matrix) => Partial<Recipe>): Version {
    return { matrix, recipe: { ...this.recipe.peek(), ...read(matrix) } };
  }
}
