/** Where to go on from a list, for the table's footer and for the end of the list. */

import type { Scope } from "../../protocol";
import type { Session } from "../state/session";

export function firstUndecided(session: Session) {
  return {
    name: "Go to the first undecided row",
    onClick: () => session.ask("seek", { offset: 0 }),
  };
}

export function nextList(session: Session) {
  const [name, scope]: [string, Scope] =
    session.query.scope === "suspected"
      ? ["Go on past the flagged rows", "unflagged"]
      : ["Go back to the suspected rows", "suspected"];
  return { name, onClick: () => session.ask("select", { scope }) };
}
