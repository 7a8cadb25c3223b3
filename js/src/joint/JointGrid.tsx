import { useMemo, useState } from "preact/hooks";
import { fitNames, longest, textWidth } from "../names";
import type { Joint } from "../protocol";
import { MOVES, moveFocus, type Place } from "../ui/behaviour/roving";
import { below, type Point, Tooltip } from "../ui/Tooltip";
import { type Cell, cellMeaning, cellName, cellText, figuresAt, type Measure } from "./joint";

interface Props {
  classes: string[];
  joint: Joint;
  measure: Measure;
  selected: Cell | null;
  /** The pixels to fit into, if the cells are to shrink for that. */
  width?: number;
  /** Whether it counts the votes of one annotator, and not the given labels. */
  ofVotes?: boolean;
  /** Whether it speaks to somebody who does not know the method. */
  isPlain?: boolean;
  onSelect(cell: Cell): void;
}

const [AXIS, GAP, NAME_PADDING, LONGEST_NAME] = [22, 2, 8, 104];

/** The pixels for a class name and for a cell. The names give way until the cells are small. */
function layOut(size: number, nameWidth: number, width?: number): [number, number] {
  const wanted = Math.min(Math.ceil(nameWidth) + NAME_PADDING + 2, LONGEST_NAME);
  if (!width) return [wanted, size <= 5 ? 44 : size <= 12 ? 30 : 25];
  const cell = Math.max(20, Math.min(Math.floor((width - AXIS - wanted) / size) - GAP, 44));
  return [Math.min(wanted, Math.max(60, width - AXIS - size * (cell + GAP))), cell];
}

/** The diagonal and the rest each get their own scale, or the diagonal would drown the rest. */
function peaks(joint: Joint, measure: Measure): { diagonal: number; off: number } {
  // With no floor, a stray row or two would look as alarming as a real confusion.
  const found = { diagonal: 0, off: measure === "percent" ? 0.03 : 8 };
  joint.given.forEach((given, row) => {
    joint.likely.forEach((likely, column) => {
      const side = given === likely ? "diagonal" : "off";
      found[side] = Math.max(found[side], figuresAt(joint, row, column)[measure]);
    });
  });
  return found;
}

export function JointGrid(props: Props) {
  const { classes, joint, measure, selected, width, ofVotes, isPlain, onSelect } = props;
  const [focus, setFocus] = useState<Place>([0, 0]);
  const [tip, setTip] = useState<{ place: Place; at: Point } | null>(null);
  const name = (code: number | null | undefined) => classes[code ?? -1] ?? "";
  const peak = peaks(joint, measure);

  // Row -1 and column -1 hold the class names.
  const cellAt = ([row, column]: Place): Cell => ({
    given: joint.given[row] ?? null,
    likely: joint.likely[column] ?? null,
  });

  const meaning = (place: Place) => {
    const { given, likely } = cellAt(place);
    if (given === null) return `Every row that looks like ${name(likely)}.`;
    if (likely === null) return `The rows labelled ${name(given)} that the model is sure about.`;
    return cellMeaning(name(given), name(likely), figuresAt(joint, ...place), isPlain);
  };

  const behaviour = (place: Place) => {
    const cell = cellAt(place);
    const explain = (event: Event) =>
      ofVotes || setTip({ place, at: below(event.currentTarget as Element) });
    return {
      "data-place": place.join(),
      "aria-selected": selected?.given === cell.given && selected.likely === cell.likely,
      tabIndex: place.join() === focus.join() ? 0 : -1,
      onClick: () => onSelect(cell),
      onMouseEnter: explain,
      onFocus: (event: Event) => {
        setFocus(place);
        explain(event);
      },
      onBlur: () => setTip(null),
    };
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const move = MOVES[event.key];
    if (move) moveFocus(event.target as Element, focus, move);
    else if (event.key === "Enter" || event.key === " ") onSelect(cellAt(focus));
    else return setTip(null);
    event.preventDefault();
    event.stopPropagation();
  };

  const drawCell = (given: number, row: number, likely: number, column: number) => {
    const figures = figuresAt(joint, row, column);
    const side = given === likely ? "diagonal" : "off";
    return (
      <td
        key={likely}
        role="gridcell"
        class={`cell ${side}`}
        aria-label={cellName(classes, [given, likely, figures.counts], ofVotes)}
        style={{ "--level": (figures[measure] / (peak[side] || 1)) ** 0.7 }}
        {...behaviour([row, column])}
      >
        {cellText(figures, measure)}
        {figures.decided > 0 && (
          <i class="reviewed" style={{ "--share": figures.decided / figures.counts }} />
        )}
      </td>
    );
  };

  const widest = textWidth(longest(joint.likely.map(name)), 11);
  const [nameWidth, cellWidth] = layOut(joint.likely.length, widest, width);
  const short = useMemo(
    () => fitNames(classes, nameWidth - NAME_PADDING, 11),
    [classes, nameWidth],
  );
  const isUpright = widest > cellWidth;
  return (
    <div
      class={cellWidth < 25 ? "joint dense" : "joint"}
      style={{ "--cell": `${cellWidth}px`, "--name-width": `${nameWidth}px` }}
    >
      <span class="axis across">{isPlain ? "Suggested label" : "Likely true label"}</span>
      <span class="axis down">{ofVotes ? "Their vote" : "Given label"}</span>
      <div class="cells">
        <table
          role="grid"
          aria-label={ofVotes ? "Confusion matrix" : "Confident joint"}
          class={isUpright ? "upright" : undefined}
          onKeyDown={onKeyDown}
          onMouseLeave={() => setTip(null)}
        >
          <tbody>
            <tr>
              <td role="presentation" />
              {joint.likely.map((code, column) => (
                <th
                  key={code}
                  role="columnheader"
                  aria-label={name(code)}
                  {...behaviour([-1, column])}
                >
                  <span class="clip">{short[code]}</span>
                </th>
              ))}
            </tr>
            {joint.given.map((given, row) => (
              <tr key={given}>
                <th scope="row" aria-label={name(given)} {...behaviour([row, -1])}>
                  <span class="clip">{short[given]}</span>
                </th>
                {joint.likely.map((likely, column) => drawCell(given, row, likely, column))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {tip && <Tooltip at={tip.at}>{meaning(tip.place)}</Tooltip>}
    </div>
  );
}
