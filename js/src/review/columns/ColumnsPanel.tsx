/** The user's own columns: how the model read each, and a filter by its values. */

import { useEffect, useState } from "preact/hooks";
import { count, plural } from "../../format";
import type { Column, Value } from "../../protocol";
import { Icon } from "../../ui/Icon";
import type { Session } from "../state/session";

const TYPING_PAUSE_MS = 200;

function Values({ session, column }: { session: Session; column: Column }) {
  const [term, setTerm] = useState("");
  const [values, setValues] = useState<Value[]>();
  useEffect(() => {
    const load = () =>
      session.bridge
        .request("values", { column: column.number, term })
        .then(setValues, session.fail);
    const timer = setTimeout(load, term ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [term]);
  const chosen = session.listing.where.find(([number]) => number === column.number)?.[1];
  return (
    <div class="values">
      {column.note && (
        <p class="muted">
          {column.isUsed ? `Read as ${column.readAs}` : "Not used"}: {column.note}
        </p>
      )}
      <input
        aria-label={`Find a value of ${column.name}`}
        placeholder="Find a value"
        value={term}
        onInput={(event) => setTerm(event.currentTarget.value)}
      />
      {values?.length === 0 && <p class="muted">No value matches. Try fewer letters.</p>}
      <ul aria-label={`Values of ${column.name}`}>
        {values?.map(({ text, row, count: rows }) => (
          <li key={row}>
            <button
              type="button"
              title={text}
              aria-pressed={text === chosen}
              onClick={() =>
                session.ask("where", { column: column.number, row: text === chosen ? null : row })
              }
            >
              <span class="clip">{text || "(empty)"}</span>
              <span class="muted push">{count(rows)}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ColumnsPanel({ session }: { session: Session }) {
  const [open, setOpen] = useState<number>();
  const { columns } = session.setup;
  const used = columns.filter((column) => column.isUsed).length;
  return (
    <>
      <p class="muted small">
        {used > 0 && `The model saw ${count(used)} of ${plural(columns.length, "column")}. `}
        Choose one to filter by its values.
      </p>
      <ul class="scrolls choices" aria-label="Columns">
        {columns.map((column) => (
          <li key={column.number}>
            <button
              type="button"
              title={column.name}
              aria-expanded={open === column.number}
              onClick={() => setOpen(open === column.number ? undefined : column.number)}
            >
              <Icon name={open === column.number ? "down" : "right"} />
              <span class="clip">{column.name}</span>
              {used > 0 && (
                <span
                  class={`push small ${column.isUsed ? "muted" : "suspect"}`}
                  title={column.note}
                >
                  {column.isUsed ? column.readAs : "not used"}
                </span>
              )}
            </button>
            {open === column.number && <Values session={session} column={column} />}
          </li>
        ))}
      </ul>
    </>
  );
}
