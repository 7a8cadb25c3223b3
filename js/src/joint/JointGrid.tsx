import { useState } from "preact/hooks";
import type { Joint } from "../protocol";
import { MOVES, moveFocus, type Place } from "../ui/roving";
import { below, type Point, Tooltip } from "../ui/Tooltip";
import { type Cell, cellMeaning, cellName, cellText, figuresAt, type Measure } from "./joint";

interface Props {
  classes: string[];
  joint: Joint;
  measure: Measure;
  selected: Cell | null;
  onSelect(cell: Cell): void;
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

export function JointGrid({ classes, joint, measure, selected, onSelect }: Props) {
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
    if (likely === null) return `Every counted row labelled ${name(given)}.`;
    return cellMeaning(name(given), name(likely), figuresAt(joint, ...place));
  };

  const behaviour = (place: Place) => {
    const cell = cellAt(place);
    const explain = (event: Event) => setTip({ place, at: below(event.currentTarget as Element) });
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
        aria-label={cellName(classes, [given, likely, figures.counts])}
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

  const size = joint.likely.length;
  const width = size <= 5 ? 44 : size <= 12 ? 30 : 25;
  const isUpright = joint.likely.some((code) => 7 * name(code).length > width);
  return (
    <div class="joint" style={{ "--cell": `${width}px` }}>
      <span class="axis across">Likely true label</span>
      <span class="axis down">Given label</span>
      <div class="cells">
        <table
          role="grid"
          aria-label="Confident joint"
          class={isUpright ? "upright" : undefined}
          onKeyDown={onKeyDown}
          onMouseLeave={() => setTip(null)}
        >
          <tbody>
            <tr>
              <td role="presentation" />
              {joint.likely.map((code, column) => (
                <th key={code} role="columnheader" {...behaviour([-1, column])}>
                  <span class="clip">{name(code)}</span>
                </th>
              ))}
            </tr>
            {joint.given.map((given, row) => (
              <tr key={given}>
                <th scope="row" {...behaviour([row, -1])}>
                  <span class="clip">{name(given)}</span>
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
