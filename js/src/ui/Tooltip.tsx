import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Point {
  x: number;
  y: number;
}

export function below(element: Element): Point {
  const box = element.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.bottom };
}

/** Text beneath a point of the viewport, kept inside the widget, since hosts clip an output. */
export function Tooltip({ at, children }: { at: Point; children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tip = ref.current;
    const origin = tip?.offsetParent?.getBoundingClientRect();
    const widget = tip?.closest(".root")?.getBoundingClientRect();
    if (!tip || !origin || !widget) return;
    const { offsetWidth: width, offsetHeight: height } = tip;
    const left = Math.max(widget.left, Math.min(at.x - width / 2, widget.right - width));
    // Below its own panel it would cover the next one's controls.
    const { bottom } = tip.closest(".panel")?.getBoundingClientRect() ?? widget;
    const top = at.y + 6 + height > bottom ? at.y - 40 - height : at.y + 6;
    tip.style.left = `${left - origin.left}px`;
    tip.style.top = `${top - origin.top}px`;
  });
  return (
    <div class="tooltip" role="tooltip" ref={ref}>
      {children}
    </div>
  );
}
