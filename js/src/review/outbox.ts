/** Decisions that the kernel has not yet confirmed as saved. */

import { signal } from "@preact/signals";
import { uniqueId } from "../bridge";
import type { Verdict } from "./protocol";

export interface Unsaved {
  method: "decide" | "decide_offer" | "step";
  params: object;
  /** In words, for when it has to be named as lost. */
  description: string;
  /** What to show meanwhile, by position. */
  verdicts?: Map<number, Verdict>;
  error?: string;
}

/** Calls `onSaved` in the same batch as it shows the reply, so that no row flickers between. */
type Send = (method: string, params: object, onSaved: () => void) => Promise<void>;

export class Outbox {
  /** Oldest first. */
  readonly items = signal<Unsaved[]>([]);
  readonly #send: Send;

  constructor(send: Send) {
    this.#send = send;
  }

  get error(): string | undefined {
    return this.items.value.find((item) => item.error)?.error;
  }

  pending(position: number): Verdict | undefined {
    return this.items.value
      .findLast((item) => item.verdicts?.has(position))
      ?.verdicts?.get(position);
  }

  /** The id makes a second delivery harmless. */
  add(item: Unsaved): void {
    const identified = { ...item, params: { ...item.params, uid: uniqueId() } };
    this.items.value = [...this.items.value, identified];
    this.#deliver(identified);
  }

  retry(): void {
    for (const item of this.items.value.filter((each) => each.error)) {
      this.#mark(item, undefined);
      this.#deliver(item);
    }
  }

  discard(): void {
    this.items.value = this.items.value.filter((item) => !item.error);
  }

  #deliver(item: Unsaved): void {
    const onSaved = () => {
      this.items.value = this.items.value.filter((other) => other !== item);
    };
    this.#send(item.method, item.params, onSaved).catch((error) => this.#mark(item, error.message));
  }

  #mark(item: Unsaved, error: string | undefined): void {
    item.error = error;
    this.items.value = [...this.items.value];
  }
}
