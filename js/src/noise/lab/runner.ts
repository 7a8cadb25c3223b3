/** Keeps the lab's results up with the matrix. */

import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import type { Bridge } from "../../bridge";
import type { Matrix, TrialResult } from "../../protocol";
import { latestOnly } from "../latest";
import { isSame } from "../matrix/shares";

export type Trial = TrialResult & { matrix: Matrix };

/** A model that takes longer than this waits for the Run button. */
const SLOW_SECONDS = 1.5;
const SETTLE_MS = 60;

export class Runner {
  readonly trial = signal<Trial | null>(null);
  readonly error = signal("");
  readonly isRunning = signal(false);
  /** Null until the kernel has begun the run. */
  readonly progress = signal<[fitted: number, fits: number] | null>(null);
  readonly isStale = computed(
    () => !this.trial.value || !isSame(this.trial.value.matrix, this.#matrix.value),
  );
  readonly isLive = computed(
    () => this.#live.value ?? (this.trial.value?.seconds ?? 0) < SLOW_SECONDS,
  );
  readonly #bridge: Bridge;
  readonly #matrix: Signal<Matrix>;
  readonly #live: Signal<boolean | null>;
  #isAskedFor = false;

  constructor(bridge: Bridge, matrix: Signal<Matrix>) {
    this.#bridge = bridge;
    this.#matrix = matrix;
    this.#live = bridge.trait("live");
  }

  /** Returns the way to stop. */
  follow(): () => void {
    const stopUpdates = effect(() => {
      this.#matrix.value;
      this.#live.value;
      const timer = setTimeout(this.#update, SETTLE_MS);
      return () => clearTimeout(timer);
    });
    const stopProgress = this.#bridge.on("progress", (fits) => {
      if (this.isRunning.value) this.progress.value = fits;
    });
    return () => {
      stopUpdates();
      stopProgress();
    };
  }

  run(): void {
    this.#isAskedFor = true;
    this.#update();
  }

  #update = latestOnly(async () => {
    const isWanted = this.#isAskedFor || this.isLive.value;
    this.#isAskedFor = false;
    if (!this.isStale.value) this.error.value = "";
    else if (isWanted) await this.#compute(this.#matrix.value);
  });

  async #compute(matrix: Matrix): Promise<void> {
    this.isRunning.value = true;
    let [trial, error] = [this.trial.value, ""];
    try {
      trial = { ...(await this.#bridge.request("run", { matrix })), matrix };
    } catch (failure) {
      error = (failure as Error).message;
    }
    batch(() => {
      this.trial.value = trial;
      this.error.value = error;
      this.isRunning.value = false;
      this.progress.value = null;
    });
  }
}
