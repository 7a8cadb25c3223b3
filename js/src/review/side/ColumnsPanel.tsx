/** The user's own columns: how the model read each, and where in it the errors lie. */

import { useState } from "preact/hooks";
import { count, plural } from "../../format";
import { Icon } from "../../ui/Icon";
import type { Session } from "../state/session";
import { Breakdown } from "./Breakdown";

export function ColumnsPanel({ session }: { session: Session }) {
  const [open, setOpen] = useState<number>();
  const { columns } = session.setup;
  const used = columns.filter((column) => column.isUsed).length;
  const opened = columns.find(({ number }) => number === open);
  if (opened)
    return <Breakdown session={session} column={opened} close={() => setOpen(undefined)} />;
  return (
    <>
      <p class="muted small">
        Choose a column to see where the errors come from, and to list those rows.
        {used > 0 && ` The model saw ${count(used)} of ${plural(columns.length, "column")}.`}
      </p>
      <ul class="scrolls choices" aria-label="Columns">
        {columns.map((column) => (
          <li key={column.number}>
            <button type="button" title={column.name} onClick={() => setOpen(column.number)}>
              <span class="clip">{column.name}</span>
              <span class={`push small ${column.isUsed ? "muted" : "suspect"}`} title={column.note}>
                {used > 0 && (column.isUsed ? column.readAs : "not used")}
              </span>
              <Icon name="right" />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
