/** Arrow keys over a long run of buttons, so that the whole run costs one press of Tab. */
export function rove(event: KeyboardEvent, steps: Record<string, number>): void {
  const step = steps[event.key];
  if (!step) return;
  const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
  buttons[buttons.indexOf(event.target as HTMLButtonElement) + step]?.focus();
  event.preventDefault();
  event.stopPropagation();
}
