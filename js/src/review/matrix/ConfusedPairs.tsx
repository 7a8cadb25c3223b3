import { useMemo } from "preact/hooks";
import { count } from "../../format";
import { type Cell, cellName } from "../../joint/joint";
import { fitNames } from "../../names";
import type { Setup } from "../../protocol";
import { rove } from "../../ui/behaviour/roving";
import { Icon } from "../../ui/Icon";

interface Props {
  setup: Setup;
  width: number;
  selected: Cell | null;
  onSelect(cell: Record<keyof Cell, number>): void;
}

export function ConfusedPairs({ setup, width, selected, onSelect }: Props) {
  const { classes, pairs = [] } = setup;
  // Long names get a line each.
  const names = useMemo(() => fitNames(classes, width - 80, 12), [classes, width]);
  const most = pairs[0]?.[2] ?? 1;
  return (
    <div class="stack pairs">
      <h3 class="muted small">Most confused: given → suggested</h3>
      {pairs.length === 0 && <p class="empty">No row lies off the diagonal.</p>}
      <ol
        class="scrolls choices small"
        aria-label="Most confused pairs"
        onKeyDown={(e) => rove(e, { ArrowDown: 1, ArrowUp: -1 })}
      >
        {pairs.map(([given, likely, rows], rank) => {
          const name = cellName(classes, [given, likely, rows]);
          return (
            <li key={rank}>
              <button
                type="button"
                title={name}
                // It starts with what is seen, which is what somebody who dictates would say.
                aria-label={`${count(rows)} ${names[given]} ${names[likely]} (${name})`}
                aria-pressed={selected?.given === given && selected.likely === likely}
                tabIndex={rank === 0 ? 0 : -1}
                onClick={() => onSelect({ given, likely })}
              >
                <span class="heat" style={{ "--level": rows / most }}>
                  {count(rows)}
                </span>{" "}
                <span class="line">
                  <span class="clip">{names[given]}</span>{" "}
                  <span class="cluster">
                    <Icon name="change" />
                    <span class="clip">{names[likely]}</span>
                  </span>
                </span>
              </button>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
