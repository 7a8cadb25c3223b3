/** The lists of rows that may need something other than a new label. */

import { useEffect } from "preact/hooks";
import { count, plural } from "../../format";
import type { Screened } from "../../protocol";
import { SCREENED } from "../state/lists";
import type { Session } from "../state/session";
import { LIST_TITLES } from "../wording";
import { useCurrent } from "./useCurrent";

function why({ name, rows, groups, groupsDiffering }: Screened): string {
  if (name === "leaks") {
    return rows
      ? "These have a copy or near copy in the training set, so they flatter a model's score."
      : "No row has a copy or near copy in the training set.";
  }
  if (name === "outliers") {
    return rows
      ? "These are unlike the rows of every class, so no label may be right for them."
      : "Every row is like those of some class.";
  }
  const differing = groupsDiffering
    ? `In ${count(groupsDiffering)} the labels differ, and those come first.`
    : "No group's labels differ.";
  return rows
    ? `${plural(groups, "group")} of rows that are the same, or nearly. ${differing}`
    : "No row repeats another.";
}

export function ListsPanel({ session }: { session: Session }) {
  const { lists, query, setup } = session;
  // The command takes no training set.
  const names = SCREENED.filter((name) => name !== "leaks" || !session.isStandalone);
  useEffect(() => {
    lists.count(names).catch(session.fail);
  }, [setup.reportVersion]);
  // Decisions change how many groups of copies differ.
  const latest = useCurrent(session, "screened", { names });
  return (
    <ul class="scrolls choices lists" aria-label="Lists">
      {names.map((name) => {
        const found = latest?.find((each) => each.name === name) ?? lists.counted.value.get(name);
        const isEmpty = found?.rows === 0;
        return (
          <li key={name}>
            <button
              type="button"
              aria-pressed={query.scope === name}
              aria-disabled={isEmpty}
              onClick={() => isEmpty || session.openList(name)}
            >
              <b>{LIST_TITLES[name]}</b>
              {found && !found.problem && (
                <span class="heat" style={{ "--level": isEmpty ? 0 : 0.5 }}>
                  {plural(found.rows, "row")}
                </span>
              )}
              <span class="muted small">{found ? found.problem || why(found) : "Looking…"}</span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
