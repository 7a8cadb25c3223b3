import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Bridge } from "../bridge";
import grid from "../joint/grid.css";
import { keepFocusHome } from "../keyboard";
import type { View } from "../mount";
import { Loading } from "../ui/Loading";
import { restoreName } from "./actions/reviewer";
import { Actions } from "./detail/Actions";
import actions from "./detail/actions.css";
import aside from "./detail/aside/aside.css";
import { DetailPane } from "./detail/DetailPane";
import detail from "./detail/detail.css";
import { Dialogs } from "./dialogs/Dialogs";
import { FollowCursor } from "./followCursor";
import gallery from "./gallery/gallery.css";
import { Header } from "./header/Header";
import { NothingFound, Notices, Trouble } from "./header/Notices";
import { Steps } from "./header/Steps";
import { onReviewKey } from "./keys";
import map from "./map/map.css";
import matrix from "./matrix/matrix.css";
import review from "./review.css";
import { SidePanel } from "./side/SidePanel";
import side from "./side/side.css";
import { Follower } from "./state/following";
import { Session } from "./state/session";
import { TablePanel } from "./table/TablePanel";
import table from "./table/table.css";

const FEW_FIELDS = 6;

interface Props {
  session: Session;
  /** More for the header. */
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

type Layout = (props: Props) => ComponentChildren;

/** The list with all that deciding needs, and `children` beside it. */
export function Workspace({ session, tools, children }: Props) {
  const { classes, fields, hasPictures, isJointWhole } = session.setup;
  const isGallery = session.isInGallery;
  const look = isGallery
    ? "only-list"
    : hasPictures
      ? "pictured"
      : fields.length > FEW_FIELDS
        ? "tabular"
        : "";
  return (
    <>
      <Header session={session}>{tools}</Header>
      <Steps session={session} />
      <Notices session={session} />
      <div
        class={`workspace ${isJointWhole && classes.length > 8 ? "wide-matrix" : ""} ${isGallery ? "with-gallery" : ""}`}
      >
        {children}
        <div class={`work ${look}`}>
          <TablePanel session={session} />
          {!isGallery && <DetailPane session={session} />}
        </div>
      </div>
      <NothingFound session={session} />
      <Trouble session={session} />
      <Actions session={session} />
    </>
  );
}

export const Whole: Layout = ({ session, tools }) => (
  <Workspace session={session} tools={tools}>
    <SidePanel session={session} />
  </Workspace>
);

export const Matrix: Layout = ({ session }) =>
  session.snapshot.value.showsRows ? (
    <Whole session={session} />
  ) : (
    <>
      <SidePanel session={session} />
      <Trouble session={session} />
    </>
  );

const OVERDUE_MS = 300;

function Opened({ session, Content }: { session: Session; Content: Layout }) {
  const view = useRef<HTMLDivElement>(null);
  useEffect(() => new Follower(session).start(), [session]);
  useEffect(() => restoreName(session), [session]);
  useEffect(() => {
    const warn = (event: Event) => session.hasUnsaved && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [session]);

  const { isUnsettled } = session;
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    if (!isUnsettled) return setOverdue(false);
    const timer = setTimeout(() => setOverdue(true), OVERDUE_MS);
    return () => clearTimeout(timer);
  }, [isUnsettled]);

  // Another kernel may have written to the file while the user was elsewhere.
  const onFocusIn = (event: FocusEvent) => {
    const isFromInside = (event.currentTarget as Node).contains(event.relatedTarget as Node);
    if (!isFromInside && session.bridge.connection.value === "live") session.sync();
  };
  // A button that kept the focus after a click would take the next Space or Enter, for another row.
  const onMouseDown = (event: MouseEvent) => {
    const isOnButton = (event.target as Element).closest("button");
    if (isOnButton && !session.dialog.value && session.snapshot.value.showsRows)
      keepFocusHome(event);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys work from anywhere in the view.
    <div
      class={`review stack${isUnsettled ? " unsettled" : ""}${isOverdue ? " overdue" : ""}`}
      tabIndex={-1}
      ref={view}
      onKeyDown={(e) => onReviewKey(session, e)}
      onFocusIn={onFocusIn}
      onMouseDown={onMouseDown}
    >
      <Content session={session} />
      <Dialogs session={session} />
      <FollowCursor session={session} view={view} />
    </div>
  );
}

export function view(Content: Layout, ...styles: string[]): View {
  function Component({ bridge }: { bridge: Bridge }) {
    const [session, setSession] = useState<Session>();
    const [error, setError] = useState<Error>();
    useEffect(() => {
      Session.open(bridge).then(setSession, setError);
    }, [bridge]);
    if (!session) return <Loading bridge={bridge} error={error?.message} />;
    return <Opened session={session} Content={Content} />;
  }
  return {
    Component,
    styles: [review, side, grid, matrix, map, table, detail, aside, actions, gallery, ...styles],
  };
}
