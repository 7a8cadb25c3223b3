import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Bridge } from "../bridge";
import grid from "../joint/grid.css";
import { type View, widget } from "../mount";
import { Loading } from "../ui/Loading";
import { restoreName } from "./actions/reviewer";
import { DetailPane } from "./detail/DetailPane";
import detail from "./detail/detail.css";
import { Dialogs } from "./dialogs/Dialogs";
import { FollowCursor } from "./followCursor";
import { Header } from "./header/Header";
import { Notices, Trouble } from "./header/Notices";
import { onReviewKey } from "./keys";
import { LARGEST_COMPACT, MatrixPanel } from "./matrix/MatrixPanel";
import matrix from "./matrix/matrix.css";
import { TagOverview } from "./matrix/TagOverview";
import review from "./review.css";
import { Session } from "./state/session";
import { TablePanel } from "./table/TablePanel";
import table from "./table/table.css";

type Layout = (props: { session: Session }) => ComponentChildren;

const Classes: Layout = ({ session }) =>
  session.setup.tags ? <TagOverview session={session} /> : <MatrixPanel session={session} />;

/** The table with all that deciding needs. `children` may lay it out with other panels. */
function Table({ session, children }: { session: Session; children?: ComponentChildren }) {
  return (
    <>
      <Header session={session} />
      <Notices session={session} />
      {children ?? <TablePanel session={session} />}
      <Trouble session={session} />
      <DetailPane session={session} />
    </>
  );
}

const Whole: Layout = ({ session }) => {
  const { classes, tags } = session.setup;
  return (
    <Table session={session}>
      <div class={!tags && classes.length <= LARGEST_COMPACT ? "beside" : "stack"}>
        <Classes session={session} />
        <TablePanel session={session} />
      </div>
    </Table>
  );
};

const Matrix: Layout = ({ session }) => (
  <>
    <Classes session={session} />
    {session.snapshot.value.showsRows ? <Table session={session} /> : <Trouble session={session} />}
  </>
);

function Opened({ session, Content }: { session: Session; Content: Layout }) {
  const view = useRef<HTMLDivElement>(null);
  useEffect(() => session.follow(), [session]);
  useEffect(() => restoreName(session), [session]);
  useEffect(() => {
    const warn = (event: Event) => session.hasUnsaved && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [session]);

  // Another kernel may have written to the file while the user was elsewhere.
  const onFocusIn = (event: FocusEvent) => {
    const isFromInside = (event.currentTarget as Node).contains(event.relatedTarget as Node);
    if (!isFromInside && session.bridge.connection.value === "live") session.sync();
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys work from anywhere in the view.
    <div
      class={session.isUnsettled ? "review stack unsettled" : "review stack"}
      tabIndex={-1}
      ref={view}
      onKeyDown={(e) => onReviewKey(session, e)}
      onFocusIn={onFocusIn}
    >
      <Content session={session} />
      <Dialogs session={session} />
      <FollowCursor session={session} view={view} />
    </div>
  );
}

function view(Content: Layout): View {
  function Component({ bridge }: { bridge: Bridge }) {
    const [session, setSession] = useState<Session>();
    const [error, setError] = useState<Error>();
    useEffect(() => {
      Session.open(bridge).then(setSession, setError);
    }, [bridge]);
    if (!session) return <Loading bridge={bridge} error={error?.message} />;
    return <Opened session={session} Content={Content} />;
  }
  return { Component, styles: [review, grid, matrix, table, detail] };
}

export default widget({ review: view(Whole), table: view(Table), matrix: view(Matrix) });
