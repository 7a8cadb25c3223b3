/** Keeps the same cells in view in matrices that are side by side. */

/** Matrices whose next scroll event is our own doing. Answering it would fight the user. */
const echoing = new WeakSet<Element>();

export function scrollTogether(event: Event): void {
  const source = event.target as Element;
  if (!source.matches(".cells") || echoing.delete(source)) return;
  for (const cells of (event.currentTarget as Element).querySelectorAll(".cells")) {
    const [left, top] = [cells.scrollLeft, cells.scrollTop];
    if (cells !== source) cells.scrollTo(source.scrollLeft, source.scrollTop);
    if (cells.scrollLeft !== left || cells.scrollTop !== top) echoing.add(cells);
  }
}

/** Scrolls a panel's matrix to its selected cell, or with none to where its neighbour is. */
export function reveal(panel: Element): void {
  const [cells, neighbour] = [panel, panel.parentElement].map((each) =>
    each?.querySelector(".cells"),
  );
  const cell = cells?.querySelector<HTMLElement>('td[aria-selected="true"]');
  if (!cells || !neighbour || cell?.matches(":focus")) return;
  // `scrollIntoView` would move the notebook too.
  if (cell)
    cells.scrollTo(
      cell.offsetLeft - 0.7 * cells.clientWidth,
      cell.offsetTop - cells.clientHeight / 2,
    );
  else cells.scrollTo(neighbour.scrollLeft, neighbour.scrollTop);
}
