/** The whole joint on a canvas, for more classes than a grid can show. */

import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "../../format";
import { type Cell, cellName } from "../../joint/joint";
import type { Confusion, Overview } from "../../protocol";
import { Button } from "../../ui/Button";
import { type Point, Tooltip } from "../../ui/Tooltip";
import type { Session } from "../state/session";

const SIDE = 220;
const SCALE = 2;
const REACH = 8;
const SMALLEST_SPAN = 12;

interface Props {
  session: Session;
  selected: Cell | null;
  onSelect(cell: Record<keyof Cell, number>): void;
}

/** The square that a cell's bin takes on the canvas. */
function squareOf({ top, left, span, step }: Overview, given: number, likely: number) {
  const size = SIDE / Math.ceil(span / step);
  const [x, y] = [Math.floor((likely - left) / step), Math.floor((given - top) / step)];
  return { x: x * size, y: y * size, size };
}

/** In colours that read on a light or a dark page, so that a change of theme needs no redraw. */
function draw(canvas: HTMLCanvasElement, overview: Overview, selected: Cell | null): void {
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const { top, left, span, step, cells } = overview;
  const fill = (given: number, likely: number, colour: string) => {
    const { x, y, size } = squareOf(overview, given, likely);
    pen.fillStyle = colour;
    pen.fillRect(x, y, size, size);
  };
  pen.setTransform(SCALE, 0, 0, SCALE, 0, 0);
  pen.clearRect(0, 0, SIDE, SIDE);
  for (let code = Math.max(top, left); code < Math.min(top, left) + span; code += step) {
    fill(code, code, "#4a86dc66");
  }
  const most = cells.reduce((peak, cell) => Math.max(peak, cell[2]), 1);
  for (const [given, likely, rows] of cells) {
    fill(given, likely, `rgba(232, 106, 12, ${0.12 + 0.88 * (rows / most) ** 0.6})`);
  }
  if (selected?.given == null || selected.likely === null) return;
  const { x, y, size } = squareOf(overview, selected.given, selected.likely);
  pen.strokeStyle = "#3d7fe0";
  pen.lineWidth = 1.5;
  pen.strokeRect(x - 2.5, y - 2.5, size + 5, size + 5);
}

function cellNear(overview: Overview, event: MouseEvent): Confusion | undefined {
  let [nearest, least]: [Confusion | undefined, number] = [undefined, REACH];
  for (const cell of overview.cells) {
    const { x, y, size } = squareOf(overview, cell[0], cell[1]);
    const offsets = [x + size / 2 - event.offsetX, y + size / 2 - event.offsetY];
    const distance = Math.max(...offsets.map(Math.abs)) - size / 2;
    if (distance < least) [nearest, least] = [cell, distance];
  }
  return nearest;
}

export function JointOverview({ session, selected, onSelect }: Props) {
  const { classes } = session.setup;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [span, setSpan] = useState(classes.length);
  const [overview, setOverview] = useState<Overview>();
  const [tip, setTip] = useState<{ cell: Confusion; at: Point } | null>(null);

  const corner = (centre: number | null | undefined) =>
    Math.max(0, Math.min((centre ?? 0) - Math.floor(span / 2), classes.length - span));
  const [top, left] = [corner(selected?.given), corner(selected?.likely ?? selected?.given)];
  useEffect(() => {
    session.bridge.request("overview", { top, left, span }).then(setOverview, session.fail);
  }, [top, left, span]);
  useEffect(() => {
    if (canvas.current && overview) draw(canvas.current, overview, selected);
  }, [overview, selected?.given, selected?.likely]);

  const hover = (event: MouseEvent) => {
    const cell = overview && cellNear(overview, event);
    setTip(cell ? { cell, at: { x: event.clientX, y: event.clientY + 10 } } : null);
  };
  const click = (event: MouseEvent) => {
    const cell = overview && cellNear(overview, event);
    if (cell) onSelect({ given: cell[0], likely: cell[1] });
  };
  const zoom = (factor: number) =>
    setSpan(Math.max(SMALLEST_SPAN, Math.min(Math.round(span * factor), classes.length)));
  return (
    <div class="joint overview">
      <span class="axis across">Suggested label</span>
      <span class="axis down">Given label</span>
      <canvas
        ref={canvas}
        role="img"
        aria-label="Overview of the confident joint. The list of pairs holds its fullest cells."
        width={SIDE * SCALE}
        height={SIDE * SCALE}
        style={{ width: `${SIDE}px`, cursor: tip ? "pointer" : "default" }}
        onMouseMove={hover}
        onMouseLeave={() => setTip(null)}
        onClick={click}
      />
      <div class="line across small muted">
        {span < classes.length ? `${count(span)} classes around the selection` : "All classes"}
        <span class="push">
          <Button
            icon="minus"
            label="Zoom out"
            disabled={span >= classes.length}
            onClick={() => zoom(3)}
          />
          <Button
            icon="plus"
            label="Zoom in"
            disabled={span <= SMALLEST_SPAN}
            onClick={() => zoom(1 / 3)}
          />
        </span>
      </div>
      {tip && <Tooltip at={tip.at}>{cellName(classes, tip.cell)}</Tooltip>}
    </div>
  );
}
