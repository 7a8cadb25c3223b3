import { useLayoutEffect, useRef } from "preact/hooks";
import { count, plural } from "../../format";
import { scrollWithin } from "../../sight";
import { Button } from "../../ui/Button";
import { useWidth } from "../../ui/behaviour/useWidth";
import { Link } from "../../ui/Link";
import { offerBulk, offerList } from "../actions/deciding";
import { firstUndecided, nextList, spotCheck } from "../actions/nextStep";
import { Gallery, RestOfPage } from "../gallery/Gallery";
import { isScreened } from "../state/lists";
import type { Session } from "../state/session";
import { LIST_TITLES } from "../wording";
import { IssueGrid } from "./IssueGrid";
import { Toolbar } from "./Toolbar";

function busyText(session: Session, unsaved: number): string {
  const busy = `The ${session.answerer} is busy.`;
  if (session.isUnsettled) return `${busy} Deciding resumes when it answers.`;
  return `${busy}${unsaved ? ` ${plural(unsaved, "decision")} pending.` : ""}`;
}

/** The one thing most worth saying about what to do next. */
function Advice({ session }: { session: Session }) {
  const { waiting, total, query } = session.listing;
  const row = session.current;
  const unsaved = session.outbox.items.value.length;
  if (session.bridge.connection.value === "slow")
    return <span class="busy">{busyText(session, unsaved)}</span>;
  const awaited = session.lists.awaited.value;
  if (awaited) {
    const cancel = () => {
      session.lists.awaited.value = null;
    };
    return (
      <span class="busy">
        Looking for “{LIST_TITLES[awaited]}”… <Link name="Go on with this list" onClick={cancel} />
      </span>
    );
  }
  if (session.isAtEnd || !session.canDecide || session.isCheckingChanges) return null;
  const next = nextList(session);
  if (waiting === 0 && (total > 0 || query.scope === "suspected")) {
    return (
      <span>
        {total > 0 && <span class="muted">All decided. </span>}
        {next && <Link {...next} />}
      </span>
    );
  }
  const errorsLeft = session.errorsLeft.value;
  const isDry = errorsLeft?.isDry && !errorsLeft.sampleSize && !session.status.falseAlarms;
  if (session.isQueue && !session.isInformative && isDry) {
    return (
      <span>
        The queue is running dry. <Link {...spotCheck(session, "Finish with a spot check")} />
      </span>
    );
  }
  if (row && session.verdict(row) && !unsaved) return <Link {...firstUndecided(session)} />;
  const isFirstLook = total > 0 && session.status.decided === 0;
  if (!isFirstLook || isScreened(session.query.scope)) return null;
  return session.showsGallery.value ? (
    <span class="muted">Click exceptions</span>
  ) : (
    <span class="muted">
      Click a row, then <kbd>A</kbd> to change it or <kbd>R</kbd> to keep it
    </span>
  );
}

function Footer({ session }: { session: Session }) {
  const { total, waiting } = session.listing;
  const [start, size] = [session.pageStart.value, session.setup.pageSize];
  const picked = session.picked.value.size;
  const isGallery = session.isInGallery;
  return (
    <div class="line small footer">
      {isGallery && !session.isCheckingChanges && <RestOfPage session={session} />}
      {!isGallery && !session.isSample && (picked > 0 || (waiting > 0 && !session.isQueue)) && (
        <Button
          look={picked ? "primary" : undefined}
          waits={!session.isReady}
          onClick={() => offerBulk(session)}
        >
          {picked ? `Decide ${count(picked)} picked…` : `Decide all ${count(waiting)}…`}
        </Button>
      )}
      {session.query.scope === "duplicates" && waiting > 0 && !picked && !isGallery && (
        <Button
          waits={!session.isReady}
          onClick={() => offerList(session, { decision: "exclude" }, true)}
        >
          Keep one of each…
        </Button>
      )}
      <span class="clip advice">
        <Advice session={session} />
      </span>
      {total > 0 && (
        <span class="cluster push muted pager">
          <span class="clip">
            {count(start + 1)}–{count(Math.min(start + size, total))} of {count(total)}
          </span>
          <span>
            <Button
              icon="left"
              label="Previous page"
              disabled={start === 0}
              onClick={() => session.moveTo(start - size)}
            />
            <Button
              icon="right"
              label="Next page"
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
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller, 620);
  useLayoutEffect(() => {
    // Once all else is drawn too, so that the page is laid out only once.
    const frame = requestAnimationFrame(() => {
      const heading = scroller.current?.querySelector("thead")?.offsetHeight;
      for (const row of ["tr.current + tr", "tr.current"])
        scrollWithin(scroller.current, row, heading);
    });
    return () => cancelAnimationFrame(frame);
  }, [session.cursor.value, session.listing.version]);
  const List = session.isInGallery && total > 0 ? Gallery : IssueGrid;
  const advice =
    query.scope === "suspected" && totals.suspected === 0
      ? "No row is suspected. Go on with the queue, or run a spot check."
      : "No rows here. Choose another cell or list, or widen the filters.";
  return (
    <div class="panel issues">
      <Toolbar session={session} />
      <div class="scroller" ref={scroller} style={{ "--rows": Math.min(pageSize, totals.rows) }}>
        <List session={session} width={width} />
        {total === 0 && <p class="empty">{advice}</p>}
      </div>
      <Footer session={session} />
    </div>
  );
}
