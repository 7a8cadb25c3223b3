/** The current row's picture at full resolution, to zoom, to pan and to decide. */

import { useEffect, useRef, useState } from "preact/hooks";
import { keyOf } from "../../keyboard";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { decide } from "../actions/deciding";
import { Actions } from "../detail/Actions";
import { Labels } from "../detail/DetailPane";
import { Picture } from "../detail/Picture";
import { DECISION_KEYS } from "../keys";
import type { Session } from "../state/session";
import { VerdictMark } from "../table/VerdictMark";

const [STEP, MOST, PAN] = [1.5, 64, 80];
const WHOLE = { scale: 1, x: 0, y: 0 };

export function ZoomDialog({ session, close }: { session: Session; close(): void }) {
  const row = session.current;
  const position = row?.position ?? -1;
  const rendered = session.cache.details.value.get(position)?.rendered?.image;
  const shown = rendered ?? session.pictures.at(position, "item");
  const [loaded, setLoaded] = useState<{ position: number; url: string }>();
  const original = loaded?.position === position && loaded.url;
  const [{ scale, x, y }, setView] = useState(WHOLE);
  const stage = useRef<HTMLDivElement>(null);
  const isWhole = Boolean(rendered || shown?.isWhole || shown?.problem);
  useEffect(() => {
    const wanted = new AbortController();
    setView(WHOLE);
    if (!row) return close();
    if (!isWhole) {
      const show = (url: string) => wanted.signal.aborted || setLoaded({ position, url });
      session.pictures.original(position, wanted.signal).then(show, session.fail);
    }
    return () => wanted.abort();
  }, [position]);
  useEffect(() => (row ? session.pictures.show(position, "item") : undefined), [position]);

  /** Scales about a point, measured from the middle, and then shifts. */
  const move = (factor: number, [aroundX, aroundY] = [0, 0], [byX, byY] = [0, 0]) =>
    setView((view) => {
      const { clientWidth, clientHeight } = stage.current as HTMLElement;
      const next = Math.max(1, Math.min(view.scale * factor, MOST));
      const shifted = (from: number, around: number, by: number, size: number) => {
        const reach = ((next - 1) * size) / 2;
        return Math.max(
          -reach,
          Math.min(around + ((from - around) * next) / view.scale + by, reach),
        );
      };
      return {
        scale: next,
        x: shifted(view.x, aroundX, byX, clientWidth),
        y: shifted(view.y, aroundY, byY, clientHeight),
      };
    });
  const zoomAt = (event: MouseEvent, factor: number) => {
    const box = (stage.current as HTMLElement).getBoundingClientRect();
    event.preventDefault();
    move(factor, [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2]);
  };
  const pan = (byX: number, byY: number) => move(1, [0, 0], [byX, byY]);
  const onKeyDown = (event: KeyboardEvent) => {
    const action = {
      "+": () => move(STEP),
      "=": () => move(STEP),
      "-": () => move(1 / STEP),
      "0": () => setView(WHOLE),
      arrowleft: () => pan(PAN, 0),
      arrowright: () => pan(-PAN, 0),
      arrowup: () => pan(0, PAN),
      arrowdown: () => pan(0, -PAN),
      z: () => event.repeat || close(),
    }[keyOf(event)];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const decision = DECISION_KEYS[keyOf(event)];
    if (decision) {
      event.preventDefault();
      // A picture that has not come yet has not been seen.
      if (shown && !event.repeat) decide(session, decision);
    }
    if (!action) return;
    event.preventDefault();
    action();
  };
  return (
    <Dialog title={`Row ${row?.name}`} size="full" onClose={close} onKeyDown={onKeyDown}>
      {row && (
        <div class="cluster">
          <Labels setup={session.setup} row={row} />
          <VerdictMark session={session} row={row} />
        </div>
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys do the same. */}
      <div
        class="stage"
        ref={stage}
        onWheel={(event) => zoomAt(event, STEP ** (-event.deltaY / 100))}
        onDblClick={(event) => zoomAt(event, STEP ** 2)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => event.buttons && pan(event.movementX, event.movementY)}
        onDragStart={(event) => event.preventDefault()}
      >
        <div style={{ transform: `translate(${x}px, ${y}px) scale(${scale})` }}>
          <Picture
            picture={original ? { ...shown, url: original } : shown}
            alt="Zoomed"
            look="large"
          />
        </div>
      </div>
      <div class="line small muted">
        {isWhole || original
          ? "Scroll or + − to zoom, drag or arrows to pan"
          : "Loading every pixel…"}
        <span class="push">{scale.toFixed(1)}×</span>
        <Button icon="minus" label="Zoom out" onClick={() => move(1 / STEP)} />
        <Button icon="plus" label="Zoom in" onClick={() => move(STEP)} />
        <Button onClick={() => setView(WHOLE)}>Fit</Button>
      </div>
      <Actions session={session} hasNote={false} />
    </Dialog>
  );
}
