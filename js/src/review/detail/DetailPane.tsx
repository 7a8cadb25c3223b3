import type { Row, Setup } from "../../protocol";
import { Notice } from "../../ui/Notice";
import { suggestion } from "../actions/outcome";
import type { Session } from "../state/session";
import { TagChips } from "../table/TagChips";
import { VerdictMark } from "../table/VerdictMark";
import { labelText, verdictText } from "../wording";
import { Actions } from "./Actions";
import { EndOfList } from "./EndOfList";
import { Evidence } from "./Evidence";
import { Item } from "./Item";
import { TrustedExamples } from "./TrustedExamples";

function Labels({ setup, row }: { setup: Setup; row: Row }) {
  const suggested = suggestion(row);
  return (
    <p>
      <span class="muted">given </span>
      {labelText(setup, row.given)}
      {suggested && <span class="muted"> · suggested </span>}
      {suggested && <span class="suggested">{labelText(setup, suggested)}</span>}
    </p>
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
      <div class="panel detail waiting empty">Waiting for the kernel…</div>
    ) : null;
  }
  const detail = session.cache.details.value.get(row.position);
  const isTabular = !setup.hasPictures && !setup.columns.some((column) => column.isProse);
  return (
    <div class="panel stack detail" role="group" aria-label="Current row">
      <div class="line">
        <h2 aria-live="polite">Row {row.name}</h2>
        {setup.tags ? <TagChips session={session} row={row} /> : <Labels setup={setup} row={row} />}
        <span class="push">
          <VerdictMark session={session} row={row} />
        </span>
      </div>
      <Rivals session={session} row={row} />
      <div class={isTabular ? "detail-parts tabular" : "detail-parts"}>
        <Item setup={setup} row={row} detail={detail} />
        {row.opinion && <Evidence setup={setup} row={row} bars={detail?.evidence} />}
        {!isTabular && <TrustedExamples setup={setup} examples={detail?.examples ?? []} />}
      </div>
      <Actions session={session} row={row} />
    </div>
  );
}
