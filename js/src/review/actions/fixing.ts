/** The way through the job: review, check a sample of changes, apply them, spot check. */

import { uniqueId } from "../../bridge";
import { count, plural } from "../../format";
import type { Fixing, Proposal } from "../../protocol";
import type { Session } from "../state/session";
import { UNKNOWN } from "../state/undoHistory";
import { spotCheck } from "./nextStep";

/** With fewer rows reviewed, more of them usually add more than checking now would. */
const ENOUGH_REVIEWED = 200;

interface Action {
  name: string;
  onClick(): void;
}

export interface NextStep {
  /** From 0 for reviewing to 3 for the spot check, and 4 when that is done. */
  step: number;
  text: string;
  action?: Action;
  otherwise?: Action;
}

function propose(session: Session, name: string): Action {
  return { name, onClick: () => session.ask("propose", { uid: uniqueId() }) };
}

function teach(session: Session, name: string): Action {
  return { name, onClick: () => session.openQueue("informative") };
}

function firstLook({ setup: { totals }, isInformative }: Session): string {
  if (isInformative) return "Label the top row, then the next. The model learns from each one.";
  return totals.suspected
    ? `The model doubts ${plural(totals.suspected, "label")}. Start with the top row: change its label, or keep it.`
    : "The model doubts no label. To be sure, review the top rows, or run a spot check.";
}

function whileReviewing(session: Session, fixing: Fixing): NextStep {
  const { isTested, changes, expected } = fixing;
  const sampleSize = session.setup.changesToCheck;
  if (session.status.decided === 0) return { step: 0, text: firstLook(session) };
  if (!isTested)
    return { step: 0, text: "Decide rows one by one. The model learns to fix the rest from them." };
  if (changes <= sampleSize)
    return { step: 0, text: "Go on row by row: the model is sure of too few changes to check." };
  const text = `The model would change ${plural(changes, "row")}, which may remove ${count(expected)} errors.`;
  const check = propose(session, `Check ${sampleSize} changes`);
  if (session.status.decided >= ENOUGH_REVIEWED) return { step: 0, text, action: check };
  const early = {
    step: 0,
    text: `So far the model may fix ${plural(expected, "error")}. It is still learning.`,
  };
  return session.isInformative
    ? { ...early, otherwise: check }
    : { ...early, action: teach(session, "Teach it faster"), otherwise: check };
}

function withProposal(session: Session, proposal: Proposal): NextStep {
  const { uid, summary: text, supported, moreLooks: size } = proposal;
  const isListed = session.isCheckingChanges;
  const toGo = isListed ? session.waiting : proposal.awaiting;
  if (toGo || proposal.awaiting) {
    const onClick = () => session.ask("select", { scope: "changes" });
    return {
      step: 1,
      text: toGo ? `${text} ${count(toGo)} to go.` : "Working out the result…",
      action: isListed ? undefined : { name: "Go on checking", onClick },
      otherwise: isListed ? undefined : propose(session, "Draw new changes"),
    };
  }
  if (proposal.applied) {
    const isDone = session.errorsLeft.value?.sampleSize || !session.errorsLeft.value?.high;
    const isOffered = !isDone && session.query.scope !== "spot_check";
    return {
      step: isDone ? 4 : 3,
      text,
      action: isOffered ? spotCheck(session, "Count the errors left") : undefined,
    };
  }
  if (supported) {
    const description = `the changes to ${plural(supported, "row")}`;
    const onClick = () => {
      session.outbox.add({ method: "apply", params: { proposal: uid }, description });
      session.history.add(UNKNOWN);
    };
    return { step: 2, text, action: { name: `Apply to ${plural(supported, "row")}`, onClick } };
  }
  const onClick = () => session.ask("extend", { uid: uniqueId(), proposal: uid, size });
  const back = session.isQueue ? undefined : teach(session, "Review more rows");
  return size
    ? { step: 1, text, action: { name: `Check ${count(size)} more`, onClick }, otherwise: back }
    : { step: 0, text, action: back };
}

export function nextStep(session: Session): NextStep {
  const figures = session.errorsLeft.value;
  if (!figures) return { step: 0, text: session.status.decided ? "" : firstLook(session) };
  const { fixing, sampleSize, awaitingCheck, low, high } = figures;
  if (session.query.scope === "spot_check" && session.waiting) {
    const onClick = () => session.ask("drop_spot_check", { uid: uniqueId() });
    const text = `These random rows show how many errors are left. ${count(session.waiting)} to go.`;
    return { step: 3, text, otherwise: { name: "Drop this spot check", onClick } };
  }
  if (fixing.proposal) return withProposal(session, fixing.proposal);
  if (session.isCheckingChanges) return { step: 1, text: "" };
  if (session.isSample)
    return sampleSize && !awaitingCheck
      ? {
          step: 4,
          text: `The spot check is done: ${count(low)} to ${count(high)} errors are left.`,
        }
      : { step: 3, text: "" };
  return whileReviewing(session, fixing);
}
