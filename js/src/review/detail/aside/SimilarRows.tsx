import { useMemo } from "preact/hooks";
import { fitNames } from "../../../names";
import type { Neighbour, Row, Similar, Verdict } from "../../../protocol";
import { Button } from "../../../ui/Button";
import { Icon } from "../../../ui/Icon";
import { isSame } from "../../actions/outcome";
import type { Session } from "../../state/session";
import { LOOKS } from "../../table/VerdictMark";
import { effectOf, labelText, verdictText } from "../../wording";
import { RowPicture } from "../Picture";

type Props = { session: Session; row: Row };

/** The label that another row has now, which stands out where it is not this row's. */
export function PresentLabel(
  props: Props & { other: Pick<Row, "given">; verdict: Verdict | null; names: string[] },
) {
  const { session, row, other, verdict, names } = props;
  const label = verdict?.label ?? other.given;
  const [icon, tone] = verdict ? LOOKS[effectOf(other, verdict)] : [];
  return (
    <span class={`cluster ${tone ?? (isSame(label, row.given) ? "muted" : "suspect")}`}>
      {icon && <Icon name={icon} />}
      {verdict && <span class="offscreen">{effectOf(other, verdict)}: </span>}
      <span class="clip">{labelText({ ...session.setup, classes: names }, label)}</span>
    </span>
  );
}

function Line(props: Props & { neighbour: Neighbour; similar: Similar; names: string[] }) {
  const { session, row, neighbour, similar, names } = props;
  const { setup } = session;
  const { position, name, text, given } = neighbour;
  const asFound = similar.verdicts.find(([at]) => at === position)?.[1] ?? null;
  const verdict = session.verdictAt(position, asFound);
  const outcome = verdict && verdictText(setup, neighbour, verdict);
  const title = [
    `Row ${name}`,
    !setup.hasPictures && text,
    `given ${labelText(setup, given)}`,
    outcome,
  ];
  return (
    <li title={title.filter(Boolean).join(" · ")}>
      {setup.hasPictures ? (
        <RowPicture session={session} position={position} alt={`Row ${name}`} look="tile" />
      ) : (
        <span class="clip">{text || `Row ${name}`}</span>
      )}
      <PresentLabel {...{ session, row, verdict, names }} other={neighbour} />
    </li>
  );
}

/** The row's nearest neighbours, each with the label that it has now. */
export function SimilarRows({ session, row }: Props) {
  const { classes, hasPictures } = session.setup;
  const names = useMemo(() => fitNames(classes, hasPictures ? 56 : 96, 12), [classes]);
  const similar = session.similar.values.value.get(row.position);
  const start = () => {
    session.wantsSimilar.value = true;
  };
  if (!session.findsSimilar) {
    return (
      <div class="empty stack">
        With this many rows, reading the features takes a while.
        <Button onClick={start}>Find similar rows</Button>
      </div>
    );
  }
  if (!similar || similar.problem) return <p class="empty">{similar?.problem ?? "Looking…"}</p>;
  return (
    <ul class={hasPictures ? "tiles" : "neighbours"} aria-label="Similar rows">
      {similar.neighbours.slice(0, hasPictures ? 12 : undefined).map((neighbour, place) => (
        <Line key={place} {...{ session, row, neighbour, similar, names }} />
      ))}
    </ul>
  );
}
