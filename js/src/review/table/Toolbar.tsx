import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { plural } from "../../format";
import type { Query, Scope } from "../../protocol";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Select";
import type { Session } from "../state/session";
import { listTitle } from "../wording";

const TYPING_PAUSE_MS = 250;

const DECISIONS: [Query["decision"], string][] = [
  [null, "Any decision"],
  ["undecided", "Undecided"],
  ["decided", "Decided"],
  ["accept", "Accepted"],
  ["reject", "Kept"],
  ["relabel", "Relabelled"],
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

function Filters({ session }: { session: Session }) {
  const { setup, query } = session;
  const scopes: Scope[] = ["queue", "suspected", "unflagged", "all"];
  if (setup.totals.unlabelled) scopes.push("unlabelled");
  const title = (scope: Scope) =>
    scopes.includes(scope) ? listTitle(setup, { ...query, scope }) : "Selection";
  return (
    <span class="line push filters">
      <Select
        label="Rows"
        options={[...new Set([...scopes, query.scope])].map((scope) => [scope, title(scope)])}
        value={query.scope}
        onChange={(scope) => session.ask("change", { scope, given: null, likely: null, tag: null })}
      />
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
        options={DECISIONS}
        value={query.decision}
        onChange={(decision) => session.ask("change", { decision })}
      />
      <Search session={session} />
    </span>
  );
}

export function Toolbar({ session }: { session: Session }) {
  const { query } = session;
  const isResorted = query.sort !== "error_probability" || !query.descending;
  const isNarrowed = !session.isQueue || query.label !== null || query.decision || query.search;
  const title = listTitle(session.setup, query);
  return (
    <div class="line toolbar">
      <div class="cluster list-title">
        <h2 class="clip" title={title}>
          {title}
        </h2>
        <span class="muted">· {plural(session.listing.total, "row")}</span>
        {(isNarrowed || isResorted) && (
          <Button
            icon="close"
            label="Back to the queue"
            onClick={() => session.ask("select", { scope: "queue" })}
          />
        )}
      </div>
      {session.isSpotCheck ? (
        <span class="muted small push">A random sample, without the model's suggestions</span>
      ) : (
        <Filters session={session} />
      )}
    </div>
  );
}
