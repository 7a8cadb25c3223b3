/** Keeps the keyboard inside the widget. Unguarded, A, R and X edit the user's notebook. */

import type { Step } from "./protocol";

/** The key in lower case. On a layout with other letters, the Latin one in its place. */
export function keyOf({ key, code }: KeyboardEvent): string {
  return (/^[ -~]+$/.test(key) ? key : code.replace(/^Key/, "")).toLowerCase();
}

/** The undo or the redo that these keys ask for. */
export function stepOf(event: KeyboardEvent): Step | undefined {
  const steps: Record<string, Step> = { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  return event.ctrlKey || event.metaKey ? steps[keyOf(event)] : undefined;
}

/** Whether the key belongs to an input method. Safari says so only by the key's number. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Whether this is a fresh Enter, and not a held one or the end of a composition. */
export function isConfirming(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.repeat && !isComposing(event);
}

function belongsToHost(event: KeyboardEvent): boolean {
  const command = event.ctrlKey || event.metaKey;
  const saves = command && keyOf(event) === "s";
  const runsCell = event.key === "Enter" && (command || event.shiftKey);
  return saves || runsCell;
}

/** Returns the way to stop. */
export function guardKeyboard(host: HTMLElement, root: HTMLElement): () => void {
  root.tabIndex = -1;
  // Notebook 7 takes keys on their way down, and heeds only this mark. The window is ahead of it.
  const mark = (event: KeyboardEvent) =>
    host.toggleAttribute("data-lm-suppress-shortcuts", !belongsToHost(event));
  addEventListener("keydown", mark, true);
  root.addEventListener("keydown", (event) => {
    if (!belongsToHost(event)) event.stopPropagation();
  });

  // Removing the focused element would drop the focus on the page, and the next key with it.
  let focused: Element | undefined;
  root.addEventListener("focusin", (event) => {
    focused = event.target as Element;
  });
  const observer = new MutationObserver(() => {
    if (!focused || focused.isConnected) return;
    focused = undefined;
    if (document.activeElement === document.body) focusHome(root);
  });
  observer.observe(root, { childList: true, subtree: true });
  return () => {
    observer.disconnect();
    removeEventListener("keydown", mark, true);
  };
}

/** Focuses the part marked `data-home` in the widget around this element, or else the widget. */
export function focusHome(inside: Element): void {
  const root = inside.closest<HTMLElement>(".root");
  (root?.querySelector<HTMLElement>("[data-home]") ?? root)?.focus({ preventScroll: true });
}

/** For a press of the mouse, which would otherwise put the focus on what it hits. */
export function keepFocusHome(event: MouseEvent): void {
  event.preventDefault();
  focusHome(event.target as Element);
}

/** Marks a menu that has the focus only because it was clicked. */
export const BY_POINTER = "data-by-pointer";

/** Whether the focus lingers on a menu that was worked by pointer, and is closed again. */
export function isSpentMenu(element: Element): boolean {
  const isOpen = CSS.supports("selector(:open)") && element.matches(":open");
  return element.hasAttribute(BY_POINTER) && !isOpen;
}

export function isTyping(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  return target.matches("input:not([type=checkbox]), select, textarea") && !isSpentMenu(target);
}
