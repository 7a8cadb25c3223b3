/** How classes and verdicts are drawn. Shape repeats what colour says. `plots` matches. */

import { COLOURS } from "../../palette";

/** Seven colours and five shapes tell 35 classes apart. */
const SHAPES = [
  "m-3 0a3 3 0 106 0 3 3 0 10-6 0",
  "m-2.7-2.7h5.4v5.4h-5.4z",
  "m0-3.8l3.6 6.3h-7.2z",
  "m0-3.8l3.8 3.8-3.8 3.8-3.8-3.8z",
  "m0 3.8l3.6-6.3h-7.2z",
];

const RING = "m-6.5 0a6.5 6.5 0 1013 0 6.5 6.5 0 10-13 0";
const OUTLINES = {
  suspected: RING,
  found: RING,
  missed: "m-6-6h12v12h-12z",
  "false alarm":
    "m-3.5-7l3.5 3.5 3.5-3.5 3.5 3.5-3.5 3.5 3.5 3.5-3.5 3.5-3.5-3.5-3.5 3.5-3.5-3.5 3.5-3.5-3.5-3.5z",
};

export type Verdict = keyof typeof OUTLINES;

export function verdictOf(
  isFlagged: boolean,
  isError: boolean,
  showTruth: boolean,
): Verdict | null {
  if (!showTruth) return isFlagged ? "suspected" : null;
  if (isFlagged) return isError ? "found" : "false alarm";
  return isError ? "missed" : null;
}

export function colourOf(code: number): string | undefined {
  return COLOURS[code % COLOURS.length];
}

interface Props {
  code?: number;
  verdict?: Verdict | null;
}

export function Mark({ code, verdict, at }: Props & { at: string }) {
  return (
    <>
      {code !== undefined && (
        <path d={`M${at}${SHAPES[code % SHAPES.length]}`} fill={colourOf(code)} />
      )}
      {verdict && <path d={`M${at}${OUTLINES[verdict]}`} class="outline" data-verdict={verdict} />}
    </>
  );
}

/** A mark beside text. */
export function Key(props: Props) {
  return (
    <svg class="key" viewBox="-8 -8 16 16" aria-hidden="true">
      <Mark {...props} at="0 0" />
    </svg>
  );
}
