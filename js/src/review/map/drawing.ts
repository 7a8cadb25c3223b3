/** The points, written straight into pixels: a canvas's own shapes are too slow for 100,000. */

import { COLOURS } from "../../palette";
import type { MapColours } from "../../protocol";
import { onMap, onScreen, type Size, type Spot, scaleOf, type Viewport } from "./viewport";

/** The canvas has this many pixels to one of the page, which smooths the dots. */
export const DENSITY = 2;
const REACH = 10;
const [NO_GROUP, UNLIT_ALPHA] = ["#8a8f9880", 0x38];
const [BLUE, AMBER, GREEN, PINK, , ORANGE] = COLOURS;
const FIXED_COLOURS: Record<string, (string | undefined)[]> = {
  suspicion: [ORANGE, BLUE],
  decision: [BLUE, GREEN, PINK, AMBER],
};

/** Grey stands for no group. Past the palette, hues go round by the golden angle. */
export function colourOf(by: MapColours["by"], group: number): string {
  const chosen = (FIXED_COLOURS[by] ?? COLOURS.slice(0, -1))[group];
  if (chosen || group < 0) return chosen ?? NO_GROUP;
  const channel = (phase: number) =>
    Math.round(120 + 25 * (group % 3) + 80 * Math.cos(group * 2.39996 + phase));
  return `#${[0, 2.09, 4.19].map((phase) => channel(phase).toString(16)).join("")}`;
}

function asPixel(colour: string): number {
  const bytes = colour.padEnd(9, "f").slice(1).match(/../g) ?? [];
  return Number.parseInt(bytes.reverse().join(""), 16);
}

/** The offsets of a dot's pixels from its middle. */
function disc(radius: number, stride: number): Int32Array {
  const [offsets, reach]: [number[], number] = [[], Math.floor(radius)];
  for (let y = -reach; y <= reach; y++)
    for (let x = -reach; x <= reach; x++)
      if (Math.hypot(x, y) <= radius) offsets.push(y * stride + x);
  return Int32Array.from(offsets);
}

export function draw(image: ImageData, places: Float32Array, colours: MapColours, view: Viewport) {
  const { width, height } = image;
  const size = { width: width / DENSITY, height: height / DENSITY };
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const [groups, lit] = [new Int16Array(colours.groups), new Uint8Array(colours.lit)];
  const palette = [-1, ...colours.names.keys()].map((group) =>
    asPixel(colourOf(colours.by, group)),
  );
  const scale = DENSITY * scaleOf(view, size);
  const [left, top] = onScreen(view, size, [0, 0]).map((at) => at * DENSITY) as Spot;
  const radius = Math.max(1.5, Math.min(scale / Math.sqrt(groups.length) / 3.5, 7));
  const isChosen = lit.includes(0);

  const layer = (dotRadius: number, pixelOf: (point: number) => number) => {
    const [dot, edge] = [disc(dotRadius, width), dotRadius + 1];
    for (let point = 0; point < groups.length; point++) {
      const x = left + (places[2 * point] as number) * scale;
      const y = top - (places[2 * point + 1] as number) * scale;
      const pixel = x > edge && y > edge && x < width - edge && y < height - edge && pixelOf(point);
      if (!pixel) continue;
      const middle = (y | 0) * width + (x | 0);
      for (let at = 0; at < dot.length; at++) pixels[middle + (dot[at] as number)] = pixel;
    }
  };
  const own = (point: number) => palette[(groups[point] as number) + 1] as number;
  const standsOut = (point: number) => lit[point] && (isChosen || (groups[point] as number) >= 0);
  const faint = (point: number) => (own(point) & 0xffffff) | (UNLIT_ALPHA << 24);
  layer(radius, (point) => (standsOut(point) ? 0 : (lit[point] ? own : faint)(point)));
  // Size repeats what colour says, where some points matter more than the rest.
  const extra = isChosen || colours.by in FIXED_COLOURS ? 1.5 : 0;
  layer(radius + extra, (point) => (standsOut(point) ? own(point) : 0));
}

/** The point nearest to a pixel, or -1 if none is near. */
export function pointAt(places: Float32Array, view: Viewport, size: Size, pixel: Spot): number {
  const [x, y] = onMap(view, size, pixel);
  let [nearest, least] = [-1, (REACH / scaleOf(view, size)) ** 2];
  for (let point = 0; point < places.length / 2; point++) {
    const distance =
      ((places[2 * point] as number) - x) ** 2 + ((places[2 * point + 1] as number) - y) ** 2;
    if (distance < least) [nearest, least] = [point, distance];
  }
  return nearest;
}
