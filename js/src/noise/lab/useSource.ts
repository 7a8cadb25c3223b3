import { type Signal, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { type Bridge, uniqueId } from "../../bridge";
import type { Matrix } from "../../protocol";
import type { Source } from "../editor/draft";
import { latestOnly } from "../latest";
import { isSame } from "../matrix/shares";

/** The lab's matrices. They travel by request, since a notebook may save any trait. */
export function useSource(bridge: Bridge): Source | undefined {
  const [source, setSource] = useState<Source>();
  useEffect(() => {
    bridge.request("matrices", {}).then(({ value, start, estimate }) => {
      setSource({ matrix: linked(bridge, value), start, estimate });
    });
  }, [bridge]);
  return source;
}

/** A matrix that follows Python's, and sets it when it is edited here. */
function linked(bridge: Bridge, first: Matrix): Signal<Matrix> {
  const [matrix, revision] = [signal(first), bridge.trait<string>("_revision")];
  let shared = first;
  const exchange = latestOnly(async () => {
    const edited = matrix.peek() === shared ? null : matrix.peek();
    shared = matrix.peek();
    // After a failure, the next change brings the two together again.
    const value = await bridge.request("value", { edited }).catch(() => shared);
    // marimo runs the cells that depend on a widget only when the page sets a trait.
    if (edited) revision.value = uniqueId();
    if (matrix.peek() !== shared || isSame(value, shared)) return;
    shared = value;
    matrix.value = value;
  });
  matrix.subscribe(exchange);
  revision.subscribe(exchange);
  return matrix;
}
