/** Arrow keys over a long run of buttons, so that the whole run costs one press of Tab. */
export function rove(event: KeyboardEvent, steps: Record<string, number>): void {
  const step = steps[event.key];
  if (!step) return;
  const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
  buttons[buttons.indexOf(event.target as HTMLButtonElement) + step]?.focus();
  event.preventDefault();
  event.stopPropagation();
}

export type Place = [row: number, column: number];

export const MOVES: Record<string, Place> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Focuses the neighbour of a cell, in a table whose cells carry `data-place`. */
export function moveFocus(cell: Element, [row, column]: Place, [down, across]: Place): void {
  const next = `[data-place="${row + down},${column + across}"]`;
  cell.closest("table")?.querySelector<HTMLElement>(next)?.focus();
}
