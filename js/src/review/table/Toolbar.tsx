import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { plural } from "../../format";
import { fitNames } from "../../names";
import type { Query, Scope } from "../../protocol";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Segmented } from "../../ui/Segmented";
import { Select } from "../../ui/Select";
import { isScreened, SCREENED } from "../state/lists";
import type { Session } from "../state/session";
import { LIST_TITLES, listTitle } from "../wording";

const TYPING_PAUSE_MS = 250;

type List = Scope | "informative";

const DECISIONS: [Query["decision"], string][] = [
  [null, "Any decision"],
  ["undecided", "Undecided"],
  ["decided", "Decided"],
  ["changed", "Changed"],
  ["kept", "Kept"],
  ["exclude", "Excluded"],
  ["unsure", "Unsure"],
  ["conflict", "Conflicts"],
];

function Search({ session }: { session: Session }) {
  const { search } = session.query;
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState(search);
  useEffect(() => {
    if (!input.current?.matches(":focus")) setDraft(search);
  }, [search]);
  const pause = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useEffect(() => () => clearTimeout(pause.current), []);

  const send = (text: string) => {
    clearTimeout(pause.current);
    pause.current = undefined;
    session.ask("change", { search: text });
  };
  const type = (text: string) => {
    setDraft(text);
    clearTimeout(pause.current);
    pause.current = setTimeout(send, TYPING_PAUSE_MS, text);
  };
  return (
    <input
      ref={input}
      type="search"
      aria-label="Search"
      placeholder="Search"
      value={draft}
      onInput={(event) => type(event.currentTarget.value)}
      // Once the keys decide again, the list that they would act on must be known to be going.
      onBlur={(event) => pause.current !== undefined && send(event.currentTarget.value)}
    />
  );
}

const VIEWS = [
  [false, "Table"],
  [true, "Gallery"],
] as const;

function Filters({ session }: { session: Session }) {
  const { setup, query } = session;
  // Python can filter by the key that was pressed, too.
  const isOffered = DECISIONS.some(([decision]) => decision === query.decision);
  return (
    <span class="cluster push filters">
      {useMemo(
        () => (
          <Select
            label="Class"
            options={[[null, setup.tags ? "Any tag" : "Any class"], ...setup.classes.entries()]}
            value={query.label}
            onChange={(label) => session.ask("change", { label })}
          />
        ),
        [setup, query.label],
      )}
      <Select
        label="Decision"
        options={isOffered ? DECISIONS : [...DECISIONS, [query.decision, `${query.decision}`]]}
        value={query.decision}
        onChange={(decision) => session.ask("change", { decision })}
      />
      <Search session={session} />
    </span>
  );
}

/** The list's name, which is also the menu of lists. */
function Title({ session }: { session: Session }) {
  const { setup, query } = session;
  const names = useMemo(() => fitNames(setup.classes, 80), [setup]);
  const lists: List[] = ["queue", "informative", "suspected", "unflagged", "all"];
  if (setup.totals.unlabelled) lists.push("unlabelled");
  if (setup.totals.unreadable) lists.push("unreadable");
  if (setup.similarRows !== "none")
    lists.push(...SCREENED.filter((name) => name !== "leaks" || setup.hasTrain));
  const shown = session.isInformative ? "informative" : query.scope;
  const choose = (scope: List) => {
    if (scope === "informative") return session.openQueue(scope);
    if (isScreened(scope)) return session.openList(scope);
    const sort = query.sort === "informative" ? { sort: "error_probability" as const } : {};
    session.ask("change", { scope, given: null, likely: null, tag: null, ...sort });
  };
  const title = (scope: List, classes = setup.classes) =>
    scope === "informative"
      ? LIST_TITLES[scope]
      : listTitle(classes, { ...query, scope }, session.listing);
  return (
    <span class="cluster list-menu">
      <h2 class="clip">{title(shown, names)}</h2>
      <Icon name="down" />
      <Select
        label="Rows"
        options={[...new Set<List>([...lists, shown])].map((scope) => [scope, title(scope)])}
        value={shown}
        onChange={choose}
      />
    </span>
  );
}

function Conditions({ session }: { session: Session }) {
  const { where } = session.listing;
  if (where.length === 0) return null;
  const name = (column: number) =>
    session.setup.columns.find(({ number }) => number === column)?.name ?? "label";
  return (
    <div class="line small conditions">
      {where.map(([column, text]) => (
        <Button
          key={column}
          icon="close"
          label={`Stop filtering by ${name(column)}`}
          onClick={() => session.ask("where", { column, row: null })}
        >
          {name(column)}: {text}
        </Button>
      ))}
    </div>
  );
}

export function Toolbar({ session }: { session: Session }) {
  const { query } = session;
  const isResorted =
    (query.sort !== "error_probability" && !session.isInformative) || !query.descending;
  return (
    <>
      <div class="cluster toolbar">
        <Title session={session} />
        <span class="muted small total">· {plural(session.listing.total, "row")}</span>
        {(!session.isWholeQueue || isResorted) && (
          <Button
            icon="close"
            label="Back to the queue"
            onClick={() => session.ask("select", { scope: "queue" })}
          />
        )}
        {session.isSample ? (
          <span class="muted small push clip">
            A random sample
            {session.isCheckingChanges ? " of the changes" : ", without the model's suggestions"}
          </span>
        ) : (
          <Filters session={session} />
        )}
        {session.setup.hasPictures && (
          <Segmented
            label="View"
            options={VIEWS}
            value={session.showsGallery.value}
            onChange={(isShown) => session.showGallery(isShown)}
          />
        )}
      </div>
      <Conditions session={session} />
    </>
  );
}
