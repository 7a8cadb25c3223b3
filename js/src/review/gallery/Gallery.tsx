/** A page of large tiles. A click marks an exception, and the footer decides the rest. */

import { useMemo } from "preact/hooks";
import { count } from "../../format";
import { keepFocusHome } from "../../keyboard";
import { fitNames, textWidth } from "../../names";
import type { Row } from "../../protocol";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { onFirstClick } from "../actions/deciding";
import { suggestion } from "../actions/outcome";
import { canDecideRest, decideRest, pageRows, restOfPage, toggleException } from "../actions/page";
import { RowPicture } from "../detail/Picture";
import type { Session } from "../state/session";
import { VerdictMark } from "../table/VerdictMark";
import { labelText, optionsText } from "../wording";

export const TILES_ACROSS = 4;

type TileProps = { session: Session; row: Row; offset: number; names: string[]; room: number };

function Tile({ session, row, offset, names, room }: TileProps) {
  const { setup } = session;
  const verdict = session.verdict(row);
  const isMarked = !verdict && session.exceptions.value.has(row.position);
  // Once it is decided, a tile shows the one label that it has.
  const suggested = verdict ? undefined : suggestion(row);
  const [label, options] = verdict ? [verdict.label] : [row.given, row.options];
  const title = (options ?? [label, ...(suggested ? [suggested] : [])]).map((each) =>
    labelText(setup, each),
  );
  const fits = textWidth(title.join(""), 12) <= room;
  const short = fits ? setup : { ...setup, classes: names };
  const click = () => {
    session.moveTo(offset);
    if (!verdict && !row.options) toggleException(session, row);
  };
  const zoom = (event: Event) => {
    event.stopPropagation();
    session.moveTo(offset);
    session.openDialog({ kind: "zoom" });
  };
  return (
    <div
      role="gridcell"
      id={`tile-${offset}`}
      class={`tile ${offset === session.cursor.value ? "current" : ""} ${verdict ? "decided" : ""}`}
      aria-selected={isMarked}
      onClick={click}
    >
      <RowPicture session={session} position={row.position} alt={`Row ${row.name}`} look="tile" />
      <p class="cluster caption" title={title.join(options ? " or " : " → ")}>
        <span class="clip">{options ? optionsText(short, options) : labelText(short, label)}</span>
        {suggested && <Icon name="change" />}
        {suggested && <span class="clip suggested">{labelText(short, suggested)}</span>}
      </p>
      <span class="corner">
        {verdict ? (
          <VerdictMark session={session} row={row} brief />
        ) : row.options ? null : (
          <span class="cluster">
            <input
              type="checkbox"
              aria-label={`Row ${row.name} is an exception`}
              tabIndex={-1}
              checked={isMarked}
            />
            {isMarked && "exception"}
          </span>
        )}
      </span>
      <Button
        icon="zoom"
        label={`Zoom row ${row.name}`}
        look="plain"
        tabIndex={-1}
        onClick={zoom}
      />
    </div>
  );
}

export function Gallery({ session, width }: { session: Session; width: number }) {
  const { classes } = session.setup;
  const start = session.pageStart.value;
  const room = width / TILES_ACROSS - 36;
  const names = useMemo(() => fitNames(classes, room / 2, 12), [classes, room]);
  return (
    <div
      class="gallery"
      role="grid"
      aria-label="Gallery"
      aria-multiselectable="true"
      aria-activedescendant={session.current && `tile-${session.cursor.value}`}
      tabIndex={0}
      data-home
      onMouseDown={keepFocusHome}
    >
      <div role="row" style={{ "--across": TILES_ACROSS }}>
        {pageRows(session).map((row, place) => (
          <Tile
            key={place}
            session={session}
            row={row}
            offset={start + place}
            names={names}
            room={room}
          />
        ))}
      </div>
    </div>
  );
}

export function RestOfPage({ session }: { session: Session }) {
  const rest = restOfPage(session);
  const waiting = pageRows(session).filter((row) => !session.verdict(row));
  const rows = `${rest.length < waiting.length ? "the other" : "all"} ${count(rest.length)}`;
  const button = (decision: "accept" | "reject", shortcut: string, name: string) => (
    <Button
      shortcut={shortcut}
      disabled={!canDecideRest(session)}
      onClick={onFirstClick(() => decideRest(session, decision))}
    >
      {name}
    </Button>
  );
  return (
    <>
      {!session.isSample && button("accept", "Shift+A", `Accept ${rows}`)}
      {button("reject", "Shift+R", `Keep ${rows}`)}
    </>
  );
}
