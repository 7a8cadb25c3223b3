/** When to stop: how the recent decisions went, and about how many errors remain. */

import { count, plural } from "../../format";
import type { Status } from "../../protocol";
import { Link } from "../../ui/Link";
import type { Session } from "../state/session";

/** Errors found against rows reviewed. The dashed line is every row being an error. */
function Curve({ curve, shown }: { curve: Status["curve"]; shown: number }) {
  const [reviewed, found] = curve.at(-1) ?? [0, 0];
  const points = curve.map(([x, y]) => `${(72 * x) / reviewed},${21 - (20 * y) / reviewed}`);
  const meaning = `${plural(found, "error")} in ${plural(reviewed, "row")}`;
  return (
    <span class="line">
      <svg class="curve" viewBox="0 0 72 22" role="img">
        <title>Errors found against rows reviewed: {meaning}</title>
        <path class="ideal" d="M0 21L72 1" />
        <path class="area" d={`M${points.join("L")}V21z`} />
        <path d={`M${points.join("L")}`} />
      </svg>
      {reviewed > shown && `${meaning} ·`}
    </span>
  );
}

export function ErrorsLeft({ session }: { session: Session }) {
  const { recent, curve } = session.status;
  const errorsLeft = session.errorsLeft.value;
  const toGo = errorsLeft?.awaitingCheck;
  const check = () => {
    if (toGo) session.ask("select", { scope: "spot_check" });
    else session.openDialog({ kind: "spot_check" });
  };
  return (
    <>
      {recent.length > 0 && <Curve curve={curve} shown={recent.length} />}
      {recent.length > 0 && (
        <span>
          {recent.filter(Boolean).length} of the last {recent.length} were errors ·
        </span>
      )}
      {errorsLeft ? (
        <span>
          about <b>{`${count(errorsLeft.low)} to ${count(errorsLeft.high)}`}</b> errors remain (
          {errorsLeft.sampleSize
            ? `95% interval, ${errorsLeft.sampleSize} checked`
            : "rough estimate"}
          )
        </span>
      ) : (
        <span>estimating how many errors remain…</span>
      )}
      <Link name={toGo ? `Spot check: ${toGo} to go` : "Spot check"} onClick={check} />
    </>
  );
}
