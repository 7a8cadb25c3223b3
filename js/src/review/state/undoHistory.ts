/** The page's copy of the kernel's undo stack, so that a step can show before the kernel answers. */

import { signal } from "@preact/signals";
import type { Status, Step, Verdict } from "../../protocol";

/** A decision that this page made, and can therefore take back by itself. */
export interface KnownAction {
  uid: string;
  description: string;
  /** The listing that it was made in, and the offset there of its first row. */
  version: number;
  offset: number;
  /** What its rows show after each kind of step, by position. */
  after: Record<Step, Map<number, Verdict | null>>;
}

/** Stands for one or more actions that only the kernel knows. */
export const UNKNOWN = "unknown";

type Entry = KnownAction | typeof UNKNOWN;

export class UndoHistory {
  /** What each kind of step would take; the next is last. */
  readonly #stacks = signal<Record<Step, Entry[]>>({ undo: [], redo: [] });

  has(kind: Step): boolean {
    return this.#stacks.value[kind].length > 0;
  }

  add(entry: Entry): void {
    this.#stacks.value = { undo: [...this.#stacks.peek().undo, entry], redo: [] };
  }

  /** Leaves every step to the kernel. */
  forget(): void {
    const { undo, redo } = this.#stacks.peek();
    this.#stacks.value = { undo: undo.length ? [UNKNOWN] : [], redo: redo.length ? [UNKNOWN] : [] };
  }

  /** Moves the next entry to the other stack, and returns it. */
  step(kind: Step): Entry | undefined {
    const stacks = { ...this.#stacks.peek() };
    const entry = stacks[kind].at(-1);
    if (!entry) return undefined;
    const other = kind === "undo" ? "redo" : "undo";
    stacks[other] = [...stacks[other], entry];
    if (entry !== UNKNOWN) stacks[kind] = stacks[kind].slice(0, -1);
    this.#stacks.value = stacks;
    return entry;
  }

  /** Forgets a stack whose top is not the kernel's. Only for when nothing is on its way there. */
  reconcile(next: Status["next"]): void {
    const checked = (kind: Step): Entry[] => {
      const stack = this.#stacks.peek()[kind];
      const top = stack.at(-1);
      if (next[kind] === null) return [];
      return top !== UNKNOWN && top?.uid === next[kind] ? stack : [UNKNOWN];
    };
    this.#stacks.value = { undo: checked("undo"), redo: checked("redo") };
  }
}
