/** The map itself: a drag is a lasso, and with Shift or another button a move. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { MapColours } from "../../protocol";
import { Button } from "../../ui/Button";
import { useSize } from "../../ui/behaviour/useSize";
import type { Point } from "../../ui/Tooltip";
import type { Session } from "../state/session";
import { DENSITY, draw, pointAt } from "./drawing";
import { HoveredRow } from "./HoveredRow";
import { RegionNames } from "./RegionNames";
import { onMap, panned, type Spot, WHOLE, zoomed } from "./viewport";

const [ZOOM_STEP, PAN_STEP, CLICK_SLACK] = [1.5, 40, 4];

type Props = { session: Session; places: Float32Array; colours: MapColours };

/** A straight drag encloses nothing, and stands for the box that it crosses. */
function enclosure(path: Spot[]): Spot[] {
  const [[x0, y0], [x1, y1]] = [path[0], path.at(-1)] as [Spot, Spot];
  const length = Math.hypot(x1 - x0, y1 - y0);
  const isStraight = path.every(
    ([x, y]) => Math.abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) < CLICK_SLACK * length,
  );
  return isStraight ? boxBetween([x0, y0], [x1, y1]) : path;
}

function boxBetween([x0, y0]: Spot, [x1, y1]: Spot): Spot[] {
  return [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ];
}

export function MapCanvas({ session, places, colours }: Props) {
  const [box, size] = useSize();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [view, setView] = useState(WHOLE);
  const [dragMoves, setDragMoves] = useState(false);
  const [outline, setOutline] = useState<Spot[]>([]);
  const [hovered, setHovered] = useState<{ point: number; at: Point } | null>(null);
  const drag = useRef<{ moves: boolean; path: Spot[] } | null>(null);

  const [width, height] = [size.width, size.height].map((side) =>
    Math.ceil(side * DENSITY),
  ) as Spot;
  const image = useMemo(() => new ImageData(width, Math.max(height, 1)), [width, height]);
  useLayoutEffect(() => {
    const frame = requestAnimationFrame(() => {
      draw(image, places, colours, view);
      canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
    });
    return () => cancelAnimationFrame(frame);
  }, [image, places, colours, view]);

  const pan = (by: Spot) => setView((now) => panned(now, size, by));
  const zoom = (factor: number, about?: Spot) => setView((now) => zoomed(now, size, factor, about));
  const list = (path: Spot[]) =>
    session.ask("lasso", { outline: path.map((pixel) => onMap(view, size, pixel)) });

  const onPointerDown = (event: PointerEvent) => {
    canvas.current?.setPointerCapture(event.pointerId);
    const moves = dragMoves || event.shiftKey || event.button > 0;
    drag.current = { moves, path: [[event.offsetX, event.offsetY]] };
    setHovered(null);
  };
  const onPointerMove = (event: PointerEvent) => {
    const pixel: Spot = [event.offsetX, event.offsetY];
    if (!drag.current) {
      const point = pointAt(places, view, size, pixel);
      return setHovered(
        point < 0 ? null : { point, at: { x: event.clientX, y: event.clientY + 10 } },
      );
    }
    const { moves, path } = drag.current;
    const [x, y] = path.at(-1) as Spot;
    path.push(pixel);
    if (moves) pan([pixel[0] - x, pixel[1] - y]);
    else setOutline([...path]);
  };
  const onPointerUp = () => {
    const { moves = true, path = [] } = drag.current ?? {};
    drop();
    const [x, y] = path[0] ?? [0, 0];
    if (moves) return;
    if (path.some((pixel) => Math.hypot(pixel[0] - x, pixel[1] - y) > CLICK_SLACK))
      list(enclosure(path));
    else if (pointAt(places, view, size, [x, y]) >= 0) {
      const reach = 2 * CLICK_SLACK;
      list(boxBetween([x - reach, y - reach], [x + reach, y + reach]));
    }
  };
  const drop = () => {
    drag.current = null;
    setOutline([]);
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    setHovered(null);
    zoom(ZOOM_STEP ** (-event.deltaY / 100), [event.offsetX, event.offsetY]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = {
      ArrowLeft: () => pan([PAN_STEP, 0]),
      ArrowRight: () => pan([-PAN_STEP, 0]),
      ArrowUp: () => pan([0, PAN_STEP]),
      ArrowDown: () => pan([0, -PAN_STEP]),
      "+": () => zoom(ZOOM_STEP),
      "=": () => zoom(ZOOM_STEP),
      "-": () => zoom(1 / ZOOM_STEP),
      "0": () => setView(WHOLE),
      Enter: () => list(boxBetween([0, 0], [size.width, size.height])),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  return (
    <div class="map-box" ref={box}>
      <canvas
        ref={canvas}
        role="img"
        aria-label="Map of the rows"
        aria-description="Arrows move, plus and minus zoom, and Enter lists the rows in sight."
        tabIndex={0}
        class={dragMoves ? "moves" : undefined}
        {...{ width, height, onPointerDown, onPointerMove, onPointerUp, onWheel, onKeyDown }}
        onPointerCancel={drop}
        onPointerLeave={() => setHovered(null)}
        onContextMenu={(event) => {
          event.preventDefault();
          event.stopPropagation();
        }}
      />
      <RegionNames regions={colours.regions} view={view} size={size} />
      <svg aria-hidden="true">
        <polygon points={outline.join(" ")} />
      </svg>
      <span class="cluster map-tools">
        <Button
          icon="move"
          label="Drag to move"
          pressed={dragMoves}
          onClick={() => setDragMoves(!dragMoves)}
        />
        <Button
          icon="minus"
          label="Zoom out"
          disabled={view.zoom === 1}
          onClick={() => zoom(1 / ZOOM_STEP)}
        />
        <Button icon="plus" label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
      </span>
      {hovered && <HoveredRow key={hovered.point} session={session} {...hovered} />}
    </div>
  );
}
