import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "../keyboard";
import { opening } from "../sight";
import { Button } from "./Button";

interface Props {
  title: string;
  onClose(): void;
  size?: "wide" | "full";
  onKeyDown?(event: KeyboardEvent): void;
  children: ComponentChildren;
}

/** Centres the dialog in the part of the widget that is on screen. */
function place(dialog: HTMLElement): void {
  const widget = (dialog.parentElement as HTMLElement).getBoundingClientRect();
  const { top, bottom } = opening(dialog);
  const middle = (Math.max(widget.top, top) + Math.min(widget.bottom, bottom)) / 2;
  const half = dialog.offsetHeight / 2;
  dialog.style.top = `${Math.max(half, Math.min(middle - widget.top, widget.height - half))}px`;
}

function keepTabInside(event: KeyboardEvent, dialog: HTMLElement): void {
  const stops = [...dialog.querySelectorAll<HTMLElement>("button, input, select")];
  const from = stops.indexOf(event.target as HTMLElement);
  stops.at(event.shiftKey ? Math.max(from, 0) - 1 : (from + 1) % stops.length)?.focus();
  event.preventDefault();
}

/** Covers the widget alone: a native modal would block the whole notebook. */
export function Dialog({ title, onClose, size, children, ...props }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLElement;
    place(dialog);
    // A dialog that fills the widget is there to be looked at, and Enter confirms nothing in it.
    const first = size !== "full" && dialog.querySelector<HTMLElement>("input, .primary");
    (first || dialog).focus({ preventScroll: true });
    // Its content may come later, from the kernel.
    const observer = new ResizeObserver(() => size && place(dialog));
    observer.observe(dialog);
    return () => observer.disconnect();
  }, [size]);

  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (isComposing(event)) return;
    props.onKeyDown?.(event);
    if (event.key === "Escape") onClose();
    if (event.key === "Tab") keepTabInside(event, event.currentTarget as HTMLElement);
    // The Enter that opened the dialog must not confirm it by being held.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Escape does the same from the keyboard.
    <div
      class="backdrop"
      onClick={(e) => e.target === e.currentTarget && e.detail < 2 && onClose()}
    >
      <div
        class={`dialog stack ${size ?? ""}`}
        role="dialog"
        aria-label={title}
        tabIndex={-1}
        ref={ref}
        onKeyDown={onKeyDown}
      >
        <div class="line" style="flex-wrap: nowrap; justify-content: space-between">
          <h2>{title}</h2>
          <Button icon="close" label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </div>
  );
}
