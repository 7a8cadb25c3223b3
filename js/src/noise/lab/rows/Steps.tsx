import { Notice } from "../../../ui/Notice";
import type { Scene } from "../scene";
import { useReply } from "../useReply";
import { ClassName, Observation, Outcome } from "./parts";
import { STEPS } from "./workings";

export const STEP_NAMES = Object.keys(STEPS);

/** One step of the method, worked out for the row that is followed. */
export function Steps(scene: Scene) {
  const { bridge, trial, cell, followed, showTruth } = scene;
  const params = { matrix: trial.matrix, cell: cell.value, followed: followed.value };
  const { result, error } = useReply(bridge, "explain", params);
  if (error) return <Notice tone="error">{error}</Notice>;
  const work = STEPS[scene.step.value];
  if (!result || !work) return null;
  const { row, odds } = result;
  const { words, columns, marked } = work(result, scene);
  return (
    <section class="steps small" aria-label="Step by step" tabIndex={0}>
      <div class="cluster subject">
        {row.picture && <Observation row={{ ...row, text: null }} />}
        <div>
          <div class="line">
            <b>Row {row.name}</b>
            <span>
              <span class="muted">given</span> <ClassName {...scene} code={row.given} />
            </span>
            {showTruth && (
              <span>
                <span class="muted">true</span> <ClassName {...scene} code={row.truth} />
              </span>
            )}
            <Outcome row={row} showTruth={showTruth} />
          </div>
          {row.text && <Observation row={{ ...row, picture: null }} />}
        </div>
      </div>
      <table>
        <thead>
          <tr>
            {["Class", ...columns.map(([heading]) => heading)].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {odds.map((each) => (
            <tr key={each.code} class={marked.includes(each.code) ? "marked" : undefined}>
              <td>
                <ClassName {...scene} code={each.code} />
              </td>
              {columns.map(([heading, content]) => (
                <td key={heading}>{content(each)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div class="words">
        {words.map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </div>
    </section>
  );
}
