/** Where to go on from a list, for the table's footer and for the end of the list. */

import { count } from "../../format";
import type { Session } from "../state/session";

export function firstUndecided(session: Session) {
  return {
    name: "Go to the first undecided row",
    onClick: () => session.ask("seek", { offset: 0 }),
  };
}

/** Draws a spot check, or goes back to one that is unfinished. */
export function spotCheck(session: Session, name: string) {
  const toGo = session.errorsLeft.value?.awaitingCheck;
  const onClick = () => {
    if (toGo) session.ask("select", { scope: "spot_check" });
    else session.openDialog({ kind: "spot_check" });
  };
  return { name: toGo ? `Spot check: ${count(toGo)} to go` : name, onClick };
}

/** After a list the queue, and after the queue a spot check, if any row is left to draw. */
export function nextList(session: Session) {
  if (!session.isWholeQueue)
    return {
      name: "Go on with the queue",
      onClick: () => session.ask("select", { scope: "queue" }),
    };
  return session.errorsLeft.value?.high
    ? spotCheck(session, "Finish with a spot check")
    : undefined;
}
