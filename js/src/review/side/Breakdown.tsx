/** For each value of one column, the share that is suspected, and the errors among those checked. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { count, percent, plural } from "../../format";
import { fitNames } from "../../names";
import type { Column, Slice } from "../../protocol";
import { Button } from "../../ui/Button";
import { rove } from "../../ui/behaviour/roving";
import { useWidth } from "../../ui/behaviour/useWidth";
import { Segmented } from "../../ui/Segmented";
import type { Session } from "../state/session";
import { useCurrent } from "./useCurrent";

const BESIDE_A_VALUE = 120;
const DIVISIONS = [
  [true, "Ranges"],
  [false, "Values"],
] as const;

/** Sources often differ by less than a point. */
function finely(share: number): string {
  return share >= 0.001 && share < 0.0995 ? `${(100 * share).toFixed(1)}%` : percent(share);
}

function inWords({ text, rows, suspected, checked, errors, low, high }: Slice): string {
  const found = `${plural(errors, "error")} in ${count(checked)} checked`;
  const interval = `95% interval ${percent(low)} to ${percent(high)}`;
  const outcome = checked ? `${found}, ${interval}` : "none checked";
  return `${text}: ${plural(rows, "row")}, ${count(suspected)} suspected, ${outcome}`;
}

function Figures({ slice, name, most }: { slice: Slice; name?: string; most: number }) {
  const { rows, suspected, checked, errors, low, high } = slice;
  return (
    <>
      <span class="clip">{name}</span>
      <span class="heat" style={{ "--level": suspected / rows / most }}>
        {finely(suspected / rows)}
      </span>
      <span class={checked ? undefined : "muted"}>{checked ? finely(errors / checked) : "–"}</span>
      <span class="clip muted">
        {plural(rows, "row")}
        {checked > 0 && `, ${count(checked)} checked`}
      </span>
      <span class="muted interval">
        {checked > 0 && `${Math.floor(100 * low)}–${Math.ceil(100 * high)}%`}
      </span>
    </>
  );
}

export function Breakdown(props: { session: Session; column: Column; close(): void }) {
  const { session, column, close } = props;
  const [term, setTerm] = useState("");
  const [inRanges, setInRanges] = useState<boolean | null>(null);
  const asked = { column: column.number, in_ranges: inRanges };
  const breakdown = useCurrent(session, "breakdown", { ...asked, term });
  const heading = useRef<HTMLDivElement>(null);
  // The button that opened this is gone, and the keys must not fall to the notebook.
  useLayoutEffect(() => heading.current?.querySelector("button")?.focus(), []);

  const { slices = [], total = 0, hasRanges = false, isQuantity, bias } = breakdown ?? {};
  const most = Math.max(0.1, ...slices.map(({ suspected, rows }) => suspected / rows));
  const room = useWidth(heading, 280) - BESIDE_A_VALUE;
  const names = useMemo(
    () =>
      fitNames(
        slices.map(({ text }) => text),
        room,
        12,
      ),
    [breakdown, room],
  );
  const chosen = session.listing.where.find(([number]) => number === column.number)?.[1];
  const list = ({ text, row }: Slice) =>
    session.ask("where", { ...asked, in_ranges: hasRanges, row: text === chosen ? null : row });
  return (
    <>
      <div class="cluster" ref={heading}>
        <Button icon="left" label="All columns" onClick={close} />
        <h3 class="clip">{column.name}</h3>
        <span class="push" />
        {isQuantity && (
          <Segmented
            label="Divide by"
            options={DIVISIONS}
            value={inRanges ?? hasRanges}
            onChange={setInRanges}
          />
        )}
      </div>
      {column.note && (
        <p class="muted small">
          {column.isUsed ? `Read as ${column.readAs}` : "Not used"}: {column.note}
        </p>
      )}
      {!hasRanges && (term || total > 8) && (
        <input
          class="small"
          aria-label={`Find a value of ${column.name}`}
          placeholder="Find a value"
          value={term}
          onInput={(event) => setTerm(event.currentTarget.value)}
        />
      )}
      <p class="slice muted small" aria-hidden="true">
        <span />
        <span>Suspected</span>
        <span>Errors</span>
      </p>
      <ul
        class="scrolls choices small"
        aria-label={`Values of ${column.name}`}
        onKeyDown={(event) => rove(event, { ArrowDown: 1, ArrowUp: -1 })}
      >
        {slices.map((slice, place) => (
          <li key={slice.row}>
            <button
              type="button"
              class="slice"
              title={inWords(slice)}
              aria-label={inWords(slice)}
              aria-pressed={slice.text === chosen}
              tabIndex={place === 0 ? 0 : -1}
              onClick={() => list(slice)}
            >
              <Figures slice={slice} name={names[place]} most={most} />
            </button>
          </li>
        ))}
        {total > slices.length && (
          <li class="muted">{count(total - slices.length)} more. Type to find one.</li>
        )}
        {total === 0 && (
          <li class="empty">{breakdown ? "No value matches. Try fewer letters." : "Counting…"}</li>
        )}
      </ul>
      <p class={`small ${bias ? "suspect" : "muted"}`}>
        {bias ||
          "Errors are the share of checked rows that were changed or excluded, with a 95% interval."}
      </p>
    </>
  );
}
