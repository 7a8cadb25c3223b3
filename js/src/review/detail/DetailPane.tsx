import type { Detail, Row, Setup } from "../../protocol";
import { noteOn } from "../actions/notes";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";
import { TagChips } from "../table/TagChips";
import { VerdictMark } from "../table/VerdictMark";
import { labelText, optionsText } from "../wording";
import { Aside } from "./aside/Aside";
import { EndOfList } from "./EndOfList";
import { GroupActions } from "./GroupActions";
import { Item } from "./Item";
import { Rivals } from "./Rivals";
import { reason } from "./reason";
import { SpotCheckResult } from "./SpotCheckResult";

export function Labels({ setup, row }: { setup: Setup; row: Row }) {
  const suggested = suggestion(row);
  if (row.options) return <p class="clip">{optionsText(setup, row.options)}?</p>;
  return (
    <p class="labels">
      <span class="muted">{row.opinion ? "given " : "labelled "}</span>
      {labelText(setup, row.given)}
      {suggested && <span class="muted"> · suggested&nbsp;</span>}
      {suggested && <span class="suggested">{labelText(setup, suggested)}</span>}
    </p>
  );
}

function Votes({ setup, votes }: { setup: Setup; votes: Detail["votes"] }) {
  return (
    <ul class="votes scrolls small" aria-label="Votes" tabIndex={0}>
      {votes.map(([code, size, names]) => (
        <li key={code} class="clip" title={names}>
          <b>
            {size} for {setup.classes[code]}
          </b>{" "}
          <span class="muted">{names}</span>
        </li>
      ))}
    </ul>
  );
}

export function DetailPane({ session }: { session: Session }) {
  const { setup, current: row } = session;
  if (session.hasSpotCheckEnded) return <SpotCheckResult session={session} />;
  if (session.isAtEnd) return <EndOfList session={session} />;
  if (!row) {
    return session.listing.total ? (
      <div class="panel detail waiting empty">Waiting for the {session.answerer}…</div>
    ) : null;
  }
  const detail = session.cache.details.value.get(row.position);
  const verdict = session.verdict(row);
  const rivals = verdict?.rivals ?? [];
  const note = !rivals.length && noteOn(session, row);
  const decider = !rivals.length && verdict?.reviewer;
  return (
    <div
      class={`panel detail ${session.showsCopies ? "compared" : ""}`}
      role="group"
      aria-label="Current row"
    >
      <div class="cluster heading">
        <h2 class="clip" aria-live="polite">
          Row {row.name}
        </h2>
        {setup.tags && !row.options ? (
          <TagChips session={session} row={row} />
        ) : (
          <Labels setup={setup} row={row} />
        )}
        <span class="cluster push">
          <VerdictMark session={session} row={row} brief />
          {decider && decider !== session.status.reviewer && (
            <span class="muted clip">by {decider}</span>
          )}
        </span>
      </div>
      <div class="subject">
        <Item session={session} row={row} detail={detail} />
        {detail?.votes[0] && <Votes setup={setup} votes={detail.votes} />}
        {note && (
          <p class="scrolls small written" tabIndex={0}>
            <span class="muted">Note: </span>
            {note}
          </p>
        )}
      </div>
      {rivals.length ? (
        <Rivals session={session} row={row} rivals={rivals} />
      ) : (
        <Aside session={session} row={row} detail={detail} />
      )}
      <p class="muted small reason">{detail && reason(session, row, detail)}</p>
      {row.group !== undefined && <GroupActions session={session} row={row} />}
    </div>
  );
}
