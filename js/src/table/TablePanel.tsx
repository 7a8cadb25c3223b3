import { count, plural } from "../format";
import { offerBulk } from "../review/deciding";
import type { Session } from "../review/session";
import { Button } from "../ui/Button";
import { IssueGrid } from "./IssueGrid";
import { Toolbar } from "./Toolbar";

function Link({ onClick, children }: { onClick(): void; children: string }) {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

/** The one thing most worth saying about what to do next. */
function NextStep({ session }: { session: Session }) {
  const { waiting, total, query } = session.listing;
  const row = session.current;
  const unsaved = session.outbox.items.value.length;
  const select = (scope: string) => () => session.ask("select", { scope });
  if (session.bridge.connection.value === "slow") {
    return (
      <span>The kernel is busy.{unsaved > 0 && ` ${plural(unsaved, "decision")} pending.`}</span>
    );
  }
  if (waiting === 0 && query.scope === "suspected") {
    return <Link onClick={select("unflagged")}>Go on past the flagged rows</Link>;
  }
  if (waiting === 0 && total > 0) {
    return <Link onClick={select("suspected")}>All decided. Back to the suspected rows</Link>;
  }
  if (session.outlook.value?.hasBetterOrder) {
    const reorder = () => {
      session.outlook.value = null;
      session.ask("reorder");
    };
    return <Link onClick={reorder}>Reorder by what your decisions have taught</Link>;
  }
  if (row && session.verdict(row) && !unsaved) {
    return (
      <Link onClick={() => session.ask("seek", { offset: 0 })}>Go to the first undecided row</Link>
    );
  }
  // On a laptop the buttons that name the keys start out below the fold.
  return total > 0 && session.status.decided === 0 ? (
    <span class="muted">
      Click a row, then <kbd>A</kbd> to accept, <kbd>R</kbd> to reject or <kbd>?</kbd> for more
    </span>
  ) : null;
}

function Footer({ session }: { session: Session }) {
  const { total, waiting } = session.listing;
  const [start, size] = [session.pageStart.value, session.setup.pageSize];
  const picked = session.picked.value.size;
  return (
    <div class="line small footer">
      {!session.isSpotCheck && (picked > 0 || waiting > 0) && (
        <Button
          look={picked ? "primary" : undefined}
          disabled={!session.canDecide}
          onClick={() => offerBulk(session)}
        >
          {picked ? `Decide ${count(picked)} picked…` : `Decide all ${count(waiting)}…`}
        </Button>
      )}
      <NextStep session={session} />
      {total > 0 && (
        <span class="line push muted">
          {count(start + 1)}–{count(Math.min(start + size, total))} of {count(total)}
          <span>
            <Button
              icon="left"
              label="Previous page"
              look="quiet"
              disabled={start === 0}
              onClick={() => session.moveTo(start - size)}
            />
            <Button
              icon="right"
              label="Next page"
              look="quiet"
              disabled={start + size >= total}
              onClick={() => session.moveTo(start + size)}
            />
          </span>
        </span>
      )}
    </div>
  );
}

export function TablePanel({ session }: { session: Session }) {
  const { total, query } = session.listing;
  const { totals, pageSize } = session.setup;
  const advice =
    query.scope === "suspected" && totals.suspected === 0
      ? "No row is flagged. Look past the flagged rows, or run a spot check."
      : "No rows here. Choose another cell, or widen the filters.";
  return (
    <div class="panel issues">
      <Toolbar session={session} />
      <div class="scroller" style={{ "--rows": Math.min(pageSize, totals.rows) }}>
        <IssueGrid session={session} />
        {total === 0 && <p class="empty">{advice}</p>}
      </div>
      <Footer session={session} />
    </div>
  );
}
