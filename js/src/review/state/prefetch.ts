/** Things that the kernel makes in the background, asked for until they have come. */

import { signal } from "@preact/signals";

const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [30, 500];

export class Prefetch<Key, Value> {
  readonly values = signal(new Map<Key, Value>());
  readonly #ask: (keys: Key[]) => Promise<[Key, Value][]>;
  readonly #kept: number;
  #wanted: Key[] = [];
  #isAsking = false;

  /** `ask` answers with those that are ready. */
  constructor(ask: (keys: Key[]) => Promise<[Key, Value][]>, kept: number) {
    this.#ask = ask;
    this.#kept = kept;
  }

  clear(): void {
    this.values.value = new Map();
  }

  /** Replaces the last wish. The most urgent come first. */
  async want(keys: Key[]): Promise<void> {
    this.#wanted = keys;
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      for (let wait = SHORTEST_WAIT_MS; this.#missing.length; ) {
        const ready = await this.#ask(this.#missing);
        if (ready.length) this.#add(ready);
        wait = ready.length ? SHORTEST_WAIT_MS : Math.min(1.5 * wait, LONGEST_WAIT_MS);
        await new Promise((resolve) => setTimeout(resolve, wait));
      }
    } finally {
      this.#isAsking = false;
    }
  }

  get #missing(): Key[] {
    return this.#wanted.filter((key) => !this.values.peek().has(key));
  }

  #add(ready: [Key, Value][]): void {
    const all = [...this.values.peek(), ...ready];
    const isKept = ([key]: [Key, Value], age: number) =>
      age >= all.length - this.#kept || this.#wanted.includes(key);
    this.values.value = new Map(all.filter(isKept));
  }
}
