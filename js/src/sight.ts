/** What is really on screen: hosts put the widget inside boxes that scroll or clip it. */

/** Layout is in fractions of a pixel, and scrolling in whole ones. */
const ROUNDING = 1;

function parentOf(element: Element): Element | null {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** The part of the window's height through which this element can be seen. */
export function opening(element: Element): { top: number; bottom: number } {
  let [top, bottom] = [0, innerHeight];
  // The body's overflow belongs to the window.
  for (let box = parentOf(element); box && box !== document.body; box = parentOf(box)) {
    const { overflowY, position } = getComputedStyle(box);
    if (overflowY !== "visible" && box.getClientRects().length) {
      const edges = box.getBoundingClientRect();
      [top, bottom] = [Math.max(top, edges.top), Math.min(bottom, edges.bottom)];
    }
    if (position === "fixed") break;
  }
  return { top, bottom };
}

export function isInSight(element: Element, slack = 0): boolean {
  const [edges, { top, bottom }] = [element.getBoundingClientRect(), opening(element)];
  return edges.top >= top - slack - ROUNDING && edges.bottom <= bottom + slack + ROUNDING;
}

/** Scrolls every box around the element by as little as will show it. */
export function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}

/** Shows a part of a box by scrolling that box alone. `inset` is the height of a sticky heading. */
export function scrollWithin(box: Element | null, selector: string, inset = 0): void {
  const part = box?.querySelector(selector)?.getBoundingClientRect();
  if (!box || !part) return;
  const top = box.getBoundingClientRect().top + box.clientTop;
  const [above, below] = [part.top - top - inset, part.bottom - top - box.clientHeight];
  box.scrollTop += above < 0 ? Math.floor(above) : Math.max(Math.ceil(below), 0);
}
