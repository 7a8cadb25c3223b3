/** Which part of the map a box on the screen shows. The map is the unit square. */

export type Spot = [x: number, y: number];

export interface Viewport {
  centre: Spot;
  zoom: number;
}

export interface Size {
  width: number;
  height: number;
}

export const WHOLE: Viewport = { centre: [0.5, 0.5], zoom: 1 };
const [MARGIN, MOST_ZOOM] = [12, 200];

/** Pixels for the whole side of the map. */
export function scaleOf({ zoom }: Viewport, { width, height }: Size): number {
  return zoom * (Math.min(width, height) - 2 * MARGIN);
}

export function onScreen(view: Viewport, size: Size, [x, y]: Spot): Spot {
  const scale = scaleOf(view, size);
  return [
    size.width / 2 + (x - view.centre[0]) * scale,
    size.height / 2 - (y - view.centre[1]) * scale,
  ];
}

export function onMap(view: Viewport, size: Size, [x, y]: Spot): Spot {
  const scale = scaleOf(view, size);
  return [
    view.centre[0] + (x - size.width / 2) / scale,
    view.centre[1] - (y - size.height / 2) / scale,
  ];
}

/** Moves the map by these pixels, though never out of sight. */
export function panned(view: Viewport, size: Size, [x, y]: Spot): Viewport {
  const centre = onMap(view, size, [size.width / 2 - x, size.height / 2 - y]);
  return { ...view, centre: centre.map((at) => Math.max(0, Math.min(at, 1))) as Spot };
}

/** The place under the pixel `about` stays under it. */
export function zoomed(view: Viewport, size: Size, factor: number, about?: Spot): Viewport {
  const closer = { ...view, zoom: Math.max(1, Math.min(view.zoom * factor, MOST_ZOOM)) };
  if (closer.zoom === 1) return WHOLE;
  if (!about) return closer;
  const [x, y] = onScreen(closer, size, onMap(view, size, about));
  return panned(closer, size, [about[0] - x, about[1] - y]);
}
