/** A row's copies beside it, with what differs marked. */

import { useMemo } from "preact/hooks";
import { count } from "../../../format";
import { fitNames } from "../../../names";
import type { Copy, Detail, Row } from "../../../protocol";
import type { Session } from "../../state/session";
import { RowPicture } from "../Picture";
import { PresentLabel } from "./SimilarRows";

type Props = { session: Session; row: Row; detail?: Detail };

const WORDS = /([\p{L}\p{N}]+)/u;

/** The text, with the words that the other lacks marked. */
function Marked({ text, other = "" }: { text: string; other?: string }) {
  const known = new Set(other.toLowerCase().split(WORDS));
  const isNew = (part: string, place: number) => place % 2 === 1 && !known.has(part.toLowerCase());
  return (
    <p class="prose">
      {text
        .split(WORDS)
        .map((part, place) => (isNew(part, place) ? <mark key={place}>{part}</mark> : part))}
    </p>
  );
}

function Card({ session, row, detail, copy, names }: Props & { copy: Copy; names: string[] }) {
  const { hasPictures } = session.setup;
  const { position, text, differences, trainingLabel } = copy;
  const name = `${trainingLabel === undefined ? "Row" : "Training row"} ${copy.name}`;
  return (
    <li>
      <p class="cluster">
        <b class="clip">{name}</b>
        {trainingLabel === undefined ? (
          <PresentLabel
            session={session}
            row={row}
            other={copy}
            verdict={session.verdictAt(position)}
            names={names}
          />
        ) : (
          <span
            class={`clip ${detail?.copies?.labelsDiffer ? "suspect" : "muted"}`}
            title={trainingLabel}
          >
            {trainingLabel || "no label"}
          </span>
        )}
      </p>
      {hasPictures && <RowPicture session={session} position={position} alt={name} look="tile" />}
      {text && <Marked text={text} other={detail?.prose[0]} />}
      {!hasPictures && (
        <p class="muted">
          {differences.map(([field, value], place) => (
            <span key={place}>
              {place > 0 && " · "}
              {field} <mark>{value || "(empty)"}</mark>
            </span>
          ))}
          {!text && differences.length === 0 && "The same in every column"}
        </p>
      )}
    </li>
  );
}

export function Copies(props: Props) {
  const { size = 0, others = [] } = props.detail?.copies ?? {};
  const { classes, hasPictures } = props.session.setup;
  const names = useMemo(
    () => fitNames(classes, hasPictures ? 72 : 190, 12),
    [classes, hasPictures],
  );
  const more = size - 1 - others.length;
  return (
    <ul class={hasPictures ? "copies pictures" : "copies"} aria-label="Copies">
      {others.map((copy) => (
        <Card key={copy.position} {...props} copy={copy} names={names} />
      ))}
      {more > 0 && <li class="muted">and {count(more)} more</li>}
    </ul>
  );
}
