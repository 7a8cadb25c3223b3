/** Typing, dragging and stepping in the editor's cells. One cell is edited at a time. */

import { signal } from "@preact/signals";
import { stepOf } from "../../keyboard";
import type { Matrix } from "../../protocol";
import { MOVES, moveFocus, type Place } from "../../ui/behaviour/roving";
import { inPercent, largestShare, readPercent, shareAt, withShare } from "../matrix/shares";
import type { Draft } from "./draft";

const PERCENT_STEPS: Record<string, number> = {
  ArrowUp: 1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
};
const PIXELS_PER_PERCENT = 3;
const TYPING_PAUSE_MS = 600;

export class CellEditing {
  readonly place = signal<Place>([1, 0]);
  /** The text in the focused cell, while it is being typed. */
  readonly typed = signal<string | null>(null);
  readonly #draft: Draft;
  /** The matrix when the gesture began. Each change starts from it, so none loses anything. */
  #before: Matrix = [];
  #pause: ReturnType<typeof setTimeout> | undefined;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  onFocus = (event: Event): void => {
    const field = event.target as HTMLInputElement;
    this.place.value = field.dataset.place?.split(",").map(Number) as Place;
    field.select();
  };

  onInput = (event: Event): void => {
    if (this.typed.value === null) this.#begin();
    const text = (event.target as HTMLInputElement).value;
    this.typed.value = text;
    clearTimeout(this.#pause);
    if (text) this.#pause = setTimeout(() => this.#ask(readPercent(text)), TYPING_PAUSE_MS);
  };

  onBlur = (): void => {
    this.#commit();
    this.#draft.refuse("");
  };

  onKeyDown = (event: KeyboardEvent): void => {
    const field = event.target as HTMLInputElement;
    const isTyping = this.typed.value !== null;
    const hasCommand = event.ctrlKey || event.metaKey;
    const [step, move] = [PERCENT_STEPS[event.key], MOVES[event.key]];
    // Inside a number that is being typed, ← and → move the caret. At its ends they leave the cell.
    const end = event.key === "ArrowRight" ? field.value.length : 0;
    const isLeaving = !isTyping || (field.selectionStart === end && field.selectionEnd === end);
    if (move && (hasCommand || event.altKey || (!step && isLeaving)))
      moveFocus(field, this.place.value, move);
    else if (step) this.#step(event.shiftKey ? 10 * Math.sign(step) : step, event.repeat);
    else if (isTyping && (event.key === "Escape" || stepOf(event) === "undo")) this.#cancel();
    // What is being typed is an edit, and leaves nothing to redo.
    else if (event.key === "Enter" || (isTyping && stepOf(event))) this.#commit();
    else return;
    event.preventDefault();
  };

  onPointerDown = (down: PointerEvent): void => {
    const field = down.target as HTMLInputElement;
    if (down.button !== 0 || (this.typed.value !== null && field.matches(":focus"))) return;
    // Otherwise a drag would select text, and a click would place a caret in the old number.
    down.preventDefault();
    field.focus();
    field.select();
    field.setPointerCapture(down.pointerId);
    this.#begin();
    const from = this.#percent();
    let hasMoved = false;
    field.onpointermove = (event) => {
      const pixels = event.clientX - down.clientX + down.clientY - event.clientY;
      hasMoved ||= Math.abs(pixels) > PIXELS_PER_PERCENT;
      if (hasMoved) this.#ask(Math.max(0, Math.round(from + pixels / PIXELS_PER_PERCENT)) / 100);
    };
    field.onlostpointercapture = () => {
      field.onpointermove = null;
    };
  };

  #commit(): void {
    if (this.typed.value !== null) this.#ask(readPercent(this.typed.value));
    this.#stopTyping();
  }

  #begin(): void {
    this.#before = [...this.#draft.matrix.value];
  }

  #percent(): number {
    return 100 * shareAt(this.#draft.matrix.value, ...this.place.value);
  }

  #step(percent: number, isHeld: boolean): void {
    this.#commit();
    if (!isHeld) this.#begin();
    this.#ask(Math.max(0, this.#percent() + percent) / 100);
  }

  #ask(share: number): void {
    const place = this.place.value;
    const largest = largestShare(this.#before, ...place);
    const matrix = share >= 0 ? withShare(this.#before, ...place, share) : this.#before;
    this.#draft.edit(matrix, this.#before);
    if (share > largest + 1e-9) {
      this.#draft.refuse(`Columns sum to 100, so this cell stops at ${inPercent(largest)}%.`);
    } else this.#draft.refuse(share >= 0 ? "" : "Type a percentage from 0 to 100.");
  }

  #cancel(): void {
    this.#stopTyping();
    this.#ask(shareAt(this.#before, ...this.place.value));
  }

  #stopTyping(): void {
    clearTimeout(this.#pause);
    this.typed.value = null;
  }
}
