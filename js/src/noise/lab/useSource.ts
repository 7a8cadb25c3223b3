import { type Signal, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Bridge } from "../../bridge";
import type { Matrix } from "../../protocol";
import type { Source } from "../editor/draft";

/**
 * The lab's matrices. While they are hidden, the trait `value` is only a text that differs after
 * each change, since notebooks save traits. The matrices then come by request.
 */
export function useSource(bridge: Bridge): Source | undefined {
  const [source, setSource] = useState<Source>();
  useEffect(() => {
    const synced = bridge.trait<Matrix | string>("value");
    bridge.request("matrices", {}).then(({ value, start, estimate }) => {
      setSource({ matrix: linked(bridge, synced, value), start, estimate });
    });
  }, [bridge]);
  return source;
}

/** A matrix that follows the trait, and sets it only when it is edited here. */
function linked(bridge: Bridge, synced: Signal<Matrix | string>, first: Matrix): Signal<Matrix> {
  const matrix = signal(first);
  let received = first;
  synced.subscribe(async (sent) => {
    const value = typeof sent === "string" ? (await bridge.request("matrices", {})).value : sent;
    if (synced.peek() !== sent) return;
    received = value;
    matrix.value = value;
  });
  matrix.subscribe((edited) => {
    if (edited !== received) synced.value = edited;
  });
  return matrix;
}
