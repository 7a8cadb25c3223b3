const short = new Intl.NumberFormat("en-US", { notation: "compact" });

export const count: (value: number) => string = new Intl.NumberFormat("en-US").format;

/** A count that fits a matrix cell. */
export function compact(value: number): string {
  return value < 1000 ? String(value) : short.format(value).replace("K", "k");
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Never rounds a share that is neither none nor all to 0% or 100%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(100 * share)}%`;
}
