/** Where to go on from a list, for the table's footer and for the end of the list. */

import type { Scope } from "../../protocol";
import type { Session } from "../state/session";

export interface NextStep {
  name: string;
  take(): void;
}

export function firstUndecided(session: Session): NextStep {
  return { name: "Go to the first undecided row", take: () => session.ask("seek", { offset: 0 }) };
}

export function nextList(session: Session): NextStep {
  const [name, scope]: [string, Scope] =
    session.query.scope === "suspected"
      ? ["Go on past the flagged rows", "unflagged"]
      : ["Go back to the suspected rows", "suspected"];
  return { name, take: () => session.ask("select", { scope }) };
}
