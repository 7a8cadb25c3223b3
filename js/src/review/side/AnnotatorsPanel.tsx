/** How accurate each annotator is, and for the one that is chosen, what they take for what. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count, percent, plural } from "../../format";
import { JointGrid } from "../../joint/JointGrid";
import type { Annotator, AnnotatorSort } from "../../protocol";
import { Button } from "../../ui/Button";
import { useWidth } from "../../ui/behaviour/useWidth";
import { Icon } from "../../ui/Icon";
import { Link } from "../../ui/Link";
import type { Session } from "../state/session";
import { useCurrent } from "./useCurrent";

const COLUMNS: [AnnotatorSort, string][] = [
  ["name", "Annotator"],
  ["votes", "Votes"],
  ["accuracy", "Accuracy"],
];
const FEW_ANNOTATORS = 12;

function Confusion(props: { session: Session; voter: Annotator; close(): void }) {
  const { session, voter, close } = props;
  const annotator = voter.number;
  const joint = useCurrent(session, "confusion", { annotator });
  const box = useRef<HTMLDivElement>(null);
  const width = useWidth(box, 280);
  // The button that opened this is gone, and the keys must not fall to the notebook.
  useLayoutEffect(() => box.current?.querySelector("button")?.focus(), []);
  return (
    <>
      <div class="cluster" ref={box}>
        <Button icon="left" label="All annotators" onClick={close} />
        <h3 class="clip">{voter.name}</h3>
        <span class="push muted small">Click a cell</span>
      </div>
      <div class="matrix-box">
        {joint && (
          <JointGrid
            {...{ joint, width }}
            ofVotes
            classes={session.setup.classes}
            measure="counts"
            selected={session.query.annotator === annotator ? session.query : null}
            onSelect={(cell) => session.ask("select", { scope: "votes", annotator, ...cell })}
          />
        )}
      </div>
    </>
  );
}

export function AnnotatorsPanel({ session }: { session: Session }) {
  const [order, setOrder] = useState({ sort: "accuracy" as AnnotatorSort, descending: false });
  const [term, setTerm] = useState("");
  const [voter, choose] = useState<Annotator>();
  const lines = useCurrent(session, "annotators", { ...order, term });
  if (voter) return <Confusion {...{ session, voter }} close={() => choose(undefined)} />;
  const { alpha, annotators = 0 } = session.setup.votes ?? {};
  return (
    <>
      <p class="muted small">
        {alpha != null && `Agreement: ${alpha.toFixed(2)} of 1 (Krippendorff's alpha). `}
        Accuracy is an estimate, with its likely range.
      </p>
      {annotators > FEW_ANNOTATORS && (
        <input
          class="small"
          aria-label="Find an annotator"
          placeholder={`Find one of ${plural(annotators, "annotator")}`}
          value={term}
          onInput={(event) => setTerm(event.currentTarget.value)}
        />
      )}
      <div class="scrolls">
        <table class="annotators small" aria-label="Annotators">
          <tr>
            {COLUMNS.map(([sort, name]) => {
              const isSorted = sort === order.sort;
              const way = order.descending ? "descending" : "ascending";
              const descending = isSorted ? !order.descending : sort === "votes";
              return (
                <th key={sort} aria-sort={isSorted ? way : undefined}>
                  <Button look="quiet" onClick={() => setOrder({ sort, descending })}>
                    {name}
                    {isSorted && <Icon name={order.descending ? "down" : "up"} />}
                  </Button>
                </th>
              );
            })}
          </tr>
          {lines?.map((line) => (
            <tr key={line.number}>
              <td class="clip">
                <Link name={line.name} title={line.name} onClick={() => choose(line)} />
              </td>
              <td>{count(line.votes)}</td>
              <td>
                {line.accuracy !== null && percent(line.accuracy)}
                <span class="muted">
                  {line.accuracy === null
                    ? "too few votes"
                    : ` (${Math.floor(100 * line.low)}–${Math.ceil(100 * line.high)})`}
                </span>
              </td>
            </tr>
          ))}
        </table>
      </div>
    </>
  );
}
