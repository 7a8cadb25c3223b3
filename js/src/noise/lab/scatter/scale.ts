/** Maps the range of some values onto pixels, with as many round ticks as there is room for. */
export function scaleOf(values: (number | null)[], from: number, to: number) {
  const known = values.filter((value) => value !== null);
  const [least, most] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 0];
  const margin = 0.04 * (most - least) || 1;
  const [low, span] = [least - margin, most - least + 2 * margin];
  const ticksWanted = Math.min(6, Math.max(4, Math.abs(to - from) / 50));
  const unit = 10 ** Math.floor(Math.log10(span / ticksWanted));
  const step = unit * ([1, 2, 5].find((times) => span / (unit * times) <= ticksWanted) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor((low + span) / step) - first + 1;
  const ticks = Array.from({ length }, (_, place) => +((first + place) * step).toPrecision(12));
  return Object.assign((value: number) => from + ((value - low) / span) * (to - from), { ticks });
}

export function tickText(value: number): string {
  return Math.abs(value) < 1e5 ? String(value) : value.toExponential().replace("+", "");
}
