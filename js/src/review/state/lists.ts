/** The lists that the kernel has to search for. They are counted in the background, then listed. */

import { signal } from "@preact/signals";
import type { Bridge } from "../../bridge";
import type { Scope, Screened, ScreenedList } from "../../protocol";
import { Prefetch } from "./prefetch";

/** In the order of the search, in which the leaks come with the copies. */
export const SCREENED: ScreenedList[] = ["duplicates", "leaks", "outliers"];

export function isScreened(scope: Scope): scope is ScreenedList {
  return SCREENED.includes(scope as ScreenedList);
}

export class ScreenedLists {
  /** The list to show as soon as it is counted, unless the reviewer asks for another first. */
  readonly awaited = signal<ScreenedList | null>(null);
  readonly #found: Prefetch<ScreenedList, Screened>;
  #wanted: ScreenedList[] = [];

  constructor(bridge: Bridge) {
    this.#found = new Prefetch(async (names) => {
      const found = await bridge.request("screened", { names });
      return found.map((each) => [each.name, each]);
    }, SCREENED.length);
  }

  get counted() {
    return this.#found.values;
  }

  count(names: ScreenedList[]): Promise<void> {
    this.#wanted = [...new Set([...names, ...this.#wanted])];
    return this.#found.want(this.#wanted).catch((error) => {
      this.awaited.value = null;
      throw error;
    });
  }

  forget(): void {
    this.awaited.value = null;
    this.#wanted = [];
    this.#found.want([]);
    this.#found.clear();
  }
}
