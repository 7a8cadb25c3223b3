/** Each step's arithmetic for one row, in figures that can be checked by hand. */

import type { ComponentChildren } from "preact";
import { count, plural } from "../../../format";
import type { Explanation, Odds } from "../../../protocol";
import { Bar } from "../../../ui/Bar";
import { inPercent, shareAt, sum } from "../../matrix/shares";
import { colourOf } from "../marks";
import type { Scene } from "../scene";

type Column = [heading: string, content: (odds: Odds) => ComponentChildren];

interface Working {
  /** The rule, then what it gives for this row. */
  words: [rule: string, result: string];
  columns: Column[];
  /** The classes that the result is about. */
  marked: number[];
}

export const STEPS: Record<string, (explanation: Explanation, scene: Scene) => Working> = {
  probabilities,
  thresholds,
  counting,
  calibration,
  ranking,
};

const figure = (value: number | null | undefined) => value?.toFixed(3) ?? "–";
const oddsOf = (odds: Odds[], code: number) => odds.find((each) => each.code === code);

const probabilityColumn = (hasTick: boolean): Column => [
  "Probability",
  ({ code, probability, threshold }) => (
    <span class="gauge">
      <Bar share={probability} colour={colourOf(code)} threshold={hasTick ? threshold : null} />
      {figure(probability)}
    </span>
  ),
];

function probabilities({ row, odds, rival }: Explanation, { short }: Scene): Working {
  const gives = (code: number) => figure(oddsOf(odds, code)?.probability);
  const hidden = short.length - odds.length;
  const rest = Math.max(0, 1 - sum(odds.map((each) => each.probability)));
  const others = hidden ? ` That leaves ${figure(rest)} for ${hidden} not shown.` : "";
  return {
    words: [
      "A model trained on the other folds predicts this row, so it cannot have memorised the label.",
      `It gives ${gives(row.given)} to the label, and ${gives(rival)} to its best rival, ${short[rival]}.${others}`,
    ],
    columns: [probabilityColumn(false)],
    marked: [row.given],
  };
}

function thresholds({ row, odds }: Explanation, { short, trial }: Scene): Working {
  const own = oddsOf(odds, row.given);
  const peers = `${plural(trial.joint.sizes[row.given] ?? 0, "row")} labelled ${short[row.given]}`;
  const strip = ({ code, peers, threshold, probability }: Odds) => (
    <span class="gauge">
      <svg viewBox="0 0 1000 16" preserveAspectRatio="none" aria-hidden="true">
        <path
          d={peers.map((share, at) => `M${1000 * share} ${3 + ((at * 7) % 11)}h0`).join("")}
          stroke={colourOf(code)}
        />
        {threshold !== null && <path d={`M${1000 * threshold} 0v16`} class="tick" />}
        {code === row.given && <path d={`M${1000 * probability} 8h0`} class="own" />}
      </svg>
      {figure(threshold)}
    </span>
  );
  return {
    words: [
      "A class's threshold is its mean probability over the rows labelled with it: the dots.",
      `This row, the large dot at ${figure(own?.probability)}, is one of ${peers}. Their mean is ${figure(own?.threshold)}.`,
    ],
    columns: [["Threshold", strip]],
    marked: [row.given],
  };
}

function counting({ row, odds, passing }: Explanation, { short }: Scene): Working {
  const likely = short[row.likely];
  const reason =
    passing > 1
      ? `${passing} classes pass, and ${likely} is the most probable`
      : `Only ${likely} passes`;
  const side = row.likely === row.given ? "on" : "off";
  const counted = `${reason}, so this row is counted there, ${side} the diagonal.`;
  const uncounted = passing
    ? "The class that passes has too few rows to trust its threshold"
    : "No class passes";
  const test = ({ passes, threshold }: Odds) => `${passes ? "≥" : "<"} ${figure(threshold)}`;
  return {
    words: [
      "A row counts under the class that reaches its threshold; if several do, the most probable.",
      row.likely < 0 ? `${uncounted}, so this row is in no cell.` : counted,
    ],
    columns: [probabilityColumn(true), ["Threshold", test]],
    marked: odds.filter((each) => each.passes).map((each) => each.code),
  };
}

function calibration({ row: { given, likely } }: Explanation, { short, trial }: Scene): Working {
  const { counts, estimates, sizes } = trial.joint;
  // As in the kernel, the diagonal counts for at least one row.
  const line = (counts[given] ?? []).map((rows, code) =>
    code === given ? Math.max(rows, 1) : rows,
  );
  const scaled = (code: number) =>
    (((line[code] ?? 0) * (sizes[given] ?? 0)) / sum(line)).toFixed(2);
  const [counted, size] = [sum(line), sizes[given] ?? 0].map(count);
  const [before, after] = [counts, estimates].map((joint) => count(shareAt(joint, given, likely)));
  const column = count(sum(estimates.map((line) => line[likely] ?? 0)));
  const share = inPercent(shareAt(trial.estimated, given, likely));
  return {
    words: [
      `Of ${size} rows labelled ${short[given]}, ${counted} are counted, so that line is scaled up by ${size}/${counted}. Each cell is rounded down, and then those with the largest fractions get 1 more, until the line sums to ${size}.`,
      likely < 0
        ? "This row is in no cell, and is taken to be like the counted ones."
        : `This row's cell goes from ${before} to ${after}. Its column sums to ${column}, so the estimated share is ${after}/${column} = ${share}%.`,
    ],
    columns: [
      ["Counted", ({ code }) => count(shareAt(counts, given, code))],
      ["Scaled", ({ code }) => scaled(code)],
      ["Calibrated", ({ code }) => count(shareAt(estimates, given, code))],
    ],
    marked: [likely],
  };
}

function ranking({ row, odds, rival, rank }: Explanation, { trial }: Scene): Working {
  const [own, other] = [row.given, rival].map((code) => figure(oddsOf(odds, code)?.probability));
  const standing = rank
    ? `It ranks ${count(rank)} of ${count(trial.figures.flagged)} suspected.`
    : "It is not suspected.";
  return {
    words: [
      "Suspected rows are ranked by quality, lowest first: (given label − best rival + 1) / 2.",
      row.quality === null
        ? "This row has no quality, as the model cannot speak for its class."
        : `(${own} − ${other} + 1) / 2 = ${figure(row.quality)}. ${standing}`,
    ],
    columns: [
      probabilityColumn(false),
      ["Role", ({ code }) => (code === row.given ? "given" : code === rival ? "rival" : "")],
    ],
    marked: [row.given, rival],
  };
}
