/** A row's probabilities against the class thresholds. */

import { Fragment } from "preact";
import { percent } from "../../../format";
import type { Evidence as Odds, Row } from "../../../protocol";
import { Bar } from "../../../ui/Bar";
import type { Session } from "../../state/session";

const COLOURS = { given: "var(--accent)", suggested: "#e8801f", "": "var(--edge)" };

export function Evidence({ session, row, bars }: { session: Session; row: Row; bars: Odds[] }) {
  const { setup } = session;
  const showsThresholds = session.showsMethod.value && !setup.votes;
  const role = (code: number) =>
    row.given.includes(code) ? "given" : row.opinion?.suggested.includes(code) ? "suggested" : "";
  return (
    <div class="evidence">
      <h3>
        What the model expected{" "}
        {showsThresholds && (
          <>
            <span class="tick" /> threshold
          </>
        )}
      </h3>
      <div class="bars">
        {bars.map(({ code, probability, threshold }) => (
          <Fragment key={code}>
            <span class="name">
              {setup.classes[code]} <span class="muted">{role(code)}</span>
            </span>
            <Bar
              share={probability}
              colour={COLOURS[role(code)]}
              threshold={showsThresholds ? threshold : null}
            />
            <span>{percent(probability)}</span>
          </Fragment>
        ))}
      </div>
    </div>
  );
}
