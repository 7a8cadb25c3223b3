import { useRef } from "preact/hooks";
import { reveal } from "../../sight";
import { Button } from "../../ui/Button";
import { Link } from "../../ui/Link";
import { onFirstClick } from "../actions/deciding";
import { nextStep } from "../actions/fixing";
import type { Session } from "../state/session";

const STEPS = ["Review", "Check changes", "Apply", "Spot check"];

/** Where the reviewer is in the job, and what the next step will cost and gain. */
export function Steps({ session }: { session: Session }) {
  const { step, text, action, otherwise } = nextStep(session);
  // At the end of a sample the result has the detail pane's place.
  const isSaidBelow = session.isAtEnd && session.isCheckingChanges && !session.waiting;
  // Each step goes on at the foot of the review, which may be below the window's edge.
  const view = useRef<HTMLDivElement>(null);
  const showAll = (event: Event) =>
    (event.target as Element).closest("button") && reveal(view.current?.parentElement ?? null);
  return (
    <div class="steps small" role="group" aria-label="Steps" ref={view} onClickCapture={showAll}>
      <ol>
        {STEPS.map((name, place) => (
          <li key={name} aria-current={place === step && "step"}>
            <i>{place + 1}</i>
            <span>{name}</span>
          </li>
        ))}
      </ol>
      <p title={text}>{!isSaidBelow && text}</p>
      {otherwise && <Link {...otherwise} />}
      {action && !isSaidBelow && (
        <Button look="primary" waits={!session.isReady} onClick={onFirstClick(action.onClick)}>
          {action.name}
        </Button>
      )}
    </div>
  );
}
