/** Keeps the current row on screen while the keys move it. */

import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { isInSight, reveal } from "../sight";
import type { Session } from "./state/session";

interface Props {
  session: Session;
  view: RefObject<HTMLElement | null>;
}

const CURSOR = "tr.current, .tile.current, .detail.end";

/** Whether the current row can be read, in the list or in the detail pane; or else this part. */
export function isCursorSeen(view: Element, part = `${CURSOR}, .detail`): boolean {
  return [...view.querySelectorAll(part)].some((place) => isInSight(place));
}

export function showCursor(view: Element, part = CURSOR): void {
  const cursor = view.querySelector(part);
  // The page has to move anyway, so it takes in as much of the review as it has room for.
  if (cursor && !isInSight(cursor)) reveal(view);
  reveal(cursor);
}

/** Draws nothing. After a click the page stays put, so that the button stays under the pointer. */
export function FollowCursor({ session, view }: Props) {
  const isByKey = useRef(false);
  useEffect(() => {
    const note = (event: Event) => {
      const isInside = event.composedPath().includes(view.current as HTMLElement);
      isByKey.current = isInside && event.type === "keydown";
    };
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const type of ["keydown", "pointerdown", "wheel"]) addEventListener(type, note, options);
    return () => listening.abort();
  }, []);

  // A reply can add a line above the table, and push out a row that was at the edge.
  useEffect(() => {
    const element = view.current as HTMLElement;
    let height = element.offsetHeight;
    const observer = new ResizeObserver(() => {
      const shift = Math.abs(element.offsetHeight - height);
      height = element.offsetHeight;
      const cursor = element.querySelector(CURSOR);
      if (isByKey.current && cursor && isInSight(cursor, shift)) reveal(cursor);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  // A new list was asked for at the matrix or the search box, and the reviewer is still there.
  const { version } = session.listing;
  const followed = useRef(version);
  useLayoutEffect(() => {
    const isSameList = followed.current === version;
    followed.current = version;
    // The rows are other components, which may be drawn after this one.
    if (isByKey.current && isSameList)
      queueMicrotask(() => view.current && showCursor(view.current));
  }, [session.cursor.value, version]);
  return null;
}
