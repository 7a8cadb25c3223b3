/** When to stop: how the recent decisions went, and about how many errors remain. */

import { count, plural } from "../../format";
import type { ErrorsLeft as Figures, Status } from "../../protocol";
import { Link } from "../../ui/Link";
import { spotCheck } from "../actions/nextStep";
import type { Session } from "../state/session";

/** Errors found against rows reviewed. The dashed line is every row being an error. */
function Curve({ curve }: { curve: Status["curve"] }) {
  const [reviewed, found] = curve.at(-1) ?? [0, 0];
  const points = curve.map(([x, y]) => `${(72 * x) / reviewed},${21 - (20 * y) / reviewed}`);
  const meaning = `${plural(found, "error")} in ${plural(reviewed, "row")}`;
  return (
    <svg class="curve" viewBox="0 0 72 22" role="img">
      <title>Errors found against rows reviewed: {meaning}</title>
      <path class="ideal" d="M0 21L72 1" />
      <path class="area" d={`M${points.join("L")}V21z`} />
      <path d={`M${points.join("L")}`} />
    </svg>
  );
}

const WHY = `A model cannot see the errors that it has learnt from the labels, so there may be many
  more. Only a random sample can give an upper bound.`;

function Count({ low, high, sampleSize }: Figures) {
  if (sampleSize) {
    return (
      <span>
        <b>{`${count(low)} to ${count(high)}`}</b> errors remain (95% interval, {count(sampleSize)}{" "}
        checked)
      </span>
    );
  }
  if (high === 0) return <span>every row has been looked at</span>;
  if (low === 0) {
    return (
      <span class="clip" title={WHY}>
        errors left: not known yet
      </span>
    );
  }
  return (
    <span class="clip" title={WHY}>
      probably <b>{count(low)}</b> or more errors left
    </span>
  );
}

export function ErrorsLeft({ session }: { session: Session }) {
  const { recent, curve } = session.status;
  const figures = session.errorsLeft.value;
  return (
    <>
      {recent.length > 0 && <Curve curve={curve} />}
      {recent.length > 0 && (
        <span>
          {recent.filter(Boolean).length} of the last {recent.length} were errors ·
        </span>
      )}
      {figures ? <Count {...figures} /> : <span>estimating how many errors remain…</span>}
      <Link {...spotCheck(session, "Spot check")} />
    </>
  );
}
