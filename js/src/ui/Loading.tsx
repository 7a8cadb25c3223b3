import type { Bridge } from "../bridge";
import { Notice } from "./Notice";

export const ADVICE = {
  live: "Loading…",
  slow: `Waiting for the kernel. If a cell is running, this loads when it ends. If not, run this cell
    again, or reload the page.`,
  offline: "The server cannot be reached. If it has stopped, start it and reload the page.",
  lost: "The kernel has stopped. Run this cell again.",
};

/** What a view shows until the kernel's first reply. */
export function Loading({ bridge, error }: { bridge: Bridge; error?: string }) {
  if (error) return <Notice tone="error">{error}</Notice>;
  return <p class="panel empty">{ADVICE[bridge.connection.value]}</p>;
}
