import type { Detail, Row, Setup } from "../../protocol";
import { Notice } from "../../ui/Notice";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";
import { TagChips } from "../table/TagChips";
import { VerdictMark } from "../table/VerdictMark";
import { labelText, optionsText, verdictText } from "../wording";
import { Aside } from "./aside/Aside";
import { EndOfList } from "./EndOfList";
import { GroupActions } from "./GroupActions";
import { Item } from "./Item";
import { reason } from "./reason";

function Labels({ setup, row }: { setup: Setup; row: Row }) {
  const suggested = suggestion(row);
  if (row.options) return <p class="clip">{optionsText(setup, row.options)}?</p>;
  return (
    <p class="clip">
      <span class="muted">{row.opinion ? "given " : "labelled "}</span>
      {labelText(setup, row.given)}
      {suggested && <span class="muted"> · suggested </span>}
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

function Rivals({ session, row }: { session: Session; row: Row }) {
  const rivals = session.verdict(row)?.rivals ?? [];
  if (rivals.length === 0) return null;
  return (
    <Notice tone="warning">
      {rivals.map((rival, place) => (
        <p key={place}>
          <b>{rival.reviewer}</b>: {verdictText(session.setup, row, rival)}
          {rival.note && ` (${rival.note})`}
        </p>
      ))}
    </Notice>
  );
}

export function DetailPane({ session }: { session: Session }) {
  const { setup, current: row } = session;
  if (session.isAtEnd) return <EndOfList session={session} />;
  if (!row) {
    return session.listing.total ? (
      <div class="panel detail waiting empty">Waiting for the {session.answerer}…</div>
    ) : null;
  }
  const detail = session.cache.details.value.get(row.position);
  const verdict = session.verdict(row);
  const decider = !verdict?.rivals?.length && verdict?.reviewer;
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
        <Rivals session={session} row={row} />
        <Item session={session} row={row} detail={detail} />
        {detail?.votes[0] && <Votes setup={setup} votes={detail.votes} />}
      </div>
      <Aside session={session} row={row} detail={detail} />
      <p class="muted small reason">{detail && reason(session, row, detail)}</p>
      {row.group !== undefined && <GroupActions session={session} row={row} />}
    </div>
  );
}
