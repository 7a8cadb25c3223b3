/** Decisions that the kernel has not yet confirmed as saved. */

import { signal } from "@preact/signals";
import { type Params, uniqueId } from "../../bridge";
import type { Verdict } from "../../protocol";

export type Saving =
  "decide" | "decide_group" | "decide_offer" | "note" | "adopt" | "apply" | "step";

export interface Unsaved<M extends Saving = Saving> {
  method: M;
  params: Omit<Params<M>, "seen">;
  /** In words, for when it has to be named as lost. */
  description: string;
  /** What to show meanwhile, by position. Absent where only the kernel can tell. */
  verdicts?: Map<number, Verdict | null>;
  note?: { position: number; text: string };
  error?: string;
}

/** Calls `onSaved` in the same batch as it shows the reply, so that no row flickers between. */
type Send = (method: Saving, params: Unsaved["params"], onSaved: () => void) => Promise<void>;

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

  /** Whether the rows on screen may change in a way that the page cannot foresee. */
  get isUnforeseen(): boolean {
    return this.items.value.some((item) => !item.verdicts);
  }

  /** Null for a row that an undo leaves undecided. */
  pending(position: number): Verdict | null | undefined {
    return this.items.value
      .findLast((item) => item.verdicts?.has(position))
      ?.verdicts?.get(position);
  }

  /** Returns the action's uid, which makes a second delivery harmless. */
  add<M extends Saving>(
    item: Omit<Unsaved<M>, "params"> & { params: Omit<Params<M>, "seen" | "uid"> },
  ): string {
    const uid = uniqueId();
    const identified = { ...item, params: { ...item.params, uid } };
    this.items.value = [...this.items.value, identified];
    this.#deliver(identified);
    return uid;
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
