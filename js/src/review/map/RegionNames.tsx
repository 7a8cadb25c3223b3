import { textWidth } from "../../names";
import type { MapColours } from "../../protocol";
import { onScreen, type Size, type Viewport } from "./viewport";

const [FONT, LINE, GAP, WIDEST] = [11, 26, 14, 150];

type Props = { regions: MapColours["regions"]; view: Viewport; size: Size };

/** Each name once, at its largest region in sight, where a larger region's name leaves room. */
export function RegionNames({ regions, view, size }: Props) {
  const placed: { name: string; x: number; y: number; half: number }[] = [];
  for (const [name, ...middle] of regions) {
    const [at, y] = onScreen(view, size, middle);
    if (at < 0 || at > size.width || y < FONT || y > size.height - FONT) continue;
    const half = Math.min(textWidth(name, FONT), WIDEST) / 2 + 4;
    const x = Math.max(half, Math.min(at, size.width - half));
    const clashes = placed.some(
      (other) =>
        other.name === name ||
        (Math.abs(other.y - y) < LINE && Math.abs(other.x - x) < other.half + half + GAP),
    );
    if (!clashes) placed.push({ name, x, y, half });
  }
  return (
    <div class="regions">
      {placed.map(({ name, x, y }) => (
        <span key={name} class="clip" style={{ left: `${x}px`, top: `${y}px` }}>
          {name}
        </span>
      ))}
    </div>
  );
}
