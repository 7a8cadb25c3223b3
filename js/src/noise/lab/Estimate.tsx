import type { Matrix } from "../../protocol";
import { LEAST_PEAK } from "../editor/Editor";
import { MatrixTable, offDiagonalPeak, pairWidth } from "../editor/MatrixTable";
import { inPercent, noiseLevel, shareAt } from "../editor/shares";
import type { Scene } from "./scene";

/** The true noise matrix beside the one that the method estimates. */
export function Estimate({ names, trial, showTruth }: Scene) {
  const { matrix, estimated, asked, made } = trial;
  const shared = {
    names,
    width: pairWidth(names),
    peak: Math.max(LEAST_PEAK, offDiagonalPeak(estimated, showTruth ? matrix : [])),
    children: (share: number) => <span>{Math.round(100 * share)}</span>,
  };
  const level = (shares: Matrix) => `${inPercent(noiseLevel(shares))}%`;
  const cell = (given: number, truth: number) => `true ${names[truth]} labelled ${names[given]}`;
  return (
    <div class="panel result pair estimate">
      <div class="stack">
        <h2>True noise matrix, %</h2>
        {showTruth ? (
          <MatrixTable
            {...shared}
            label="True noise, in percent"
            values={matrix}
            describe={(...at) =>
              `${cell(...at)}: ${shareAt(asked, ...at)} rows asked for, ${shareAt(made, ...at)} made`
            }
          />
        ) : (
          <p class="empty">Hidden until you show the truth.</p>
        )}
      </div>
      <div class="stack">
        <h2>Estimated, %</h2>
        <MatrixTable
          {...shared}
          label="Estimated noise, in percent"
          values={estimated}
          describe={(...at) => `${cell(...at)}: ${inPercent(shareAt(estimated, ...at))}%`}
        />
      </div>
      <p class="hint small muted">
        The estimate puts the noise at {level(estimated)}.{showTruth && ` It is ${level(matrix)}.`}
      </p>
    </div>
  );
}
