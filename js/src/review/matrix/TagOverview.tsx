/** For multi-label data, in place of the matrix: each tag's suspected rows. */

import { useMemo, useState } from "preact/hooks";
import { count, plural } from "../../format";
import { fitNames } from "../../names";
import type { Scoring, Setup } from "../../protocol";
import { rove } from "../../ui/behaviour/roving";
import { Select } from "../../ui/Select";
import { MethodSwitch } from "../MethodSwitch";
import type { Session } from "../state/session";

const ORDERS = [
  ["suspects", "Most suspects"],
  ["missing", "Most missing"],
  ["extra", "Most extra"],
  ["rows", "Most rows"],
  ["name", "By name"],
] as const;

const SIDES = ["missing", "extra"] as const;
const STEPS = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 3, ArrowUp: -3 };

export function TagOverview({ session }: { session: Session }) {
  const { classes } = session.setup;
  const { counts, sizes, scores, aggregators } = session.setup.tags as NonNullable<Setup["tags"]>;
  const { score, aggregator, query } = session.listing;
  const [order, setOrder] = useState<(typeof ORDERS)[number][0]>("suspects");
  const names = useMemo(() => fitNames(classes, 140), [classes]);
  const most = Math.max(1, ...counts.flat());

  const weight = (tag: number) => {
    const [missing = 0, extra = 0] = counts[tag] ?? [];
    return { suspects: missing + extra, missing, extra, rows: sizes[tag] ?? 0, name: 0 }[order];
  };
  const tags = [...classes.keys()].sort(
    (a, b) => weight(b) - weight(a) || String(classes[a]).localeCompare(String(classes[b])),
  );
  const behaviour = (tag: number, given: number | null) => ({
    "aria-pressed": query.tag === tag && query.given === given,
    tabIndex: tag === tags[0] && given === null ? 0 : -1,
    onClick: () => session.ask("select", { scope: "tag", tag, given }),
  });

  const counter = (tag: number, side: number) => {
    const rows = counts[tag]?.[side] ?? 0;
    const decided = session.snapshot.value.decidedTags?.[tag]?.[side] ?? 0;
    const name = `${classes[tag]} probably ${SIDES[side]}: ${plural(rows, "row")}`;
    return (
      <button
        type="button"
        class={rows ? "heat" : "heat muted"}
        title={name}
        aria-label={name}
        style={{ "--level": rows / most }}
        {...behaviour(tag, side)}
      >
        {side ? "−" : "+"}
        {count(rows)}
        {decided > 0 && <i class="reviewed" style={{ "--share": decided / rows }} />}
      </button>
    );
  };
  const menu = (label: string, setting: keyof Scoring, names: string[], current: string) => (
    <Select
      label={label}
      options={[...new Set([...names, current])].map((name) => [name, name.replaceAll("_", " ")])}
      value={current}
      onChange={(name) => session.ask("rescore", { [setting]: name })}
    />
  );
  return (
    <>
      <div class="cluster small">
        <span class="muted">+ missing, − extra</span>
        <span class="push" />
        <Select label="Sort the tags by" options={ORDERS} value={order} onChange={setOrder} />
      </div>
      <ul
        class="tag-list scrolls choices"
        aria-label="Tags"
        onKeyDown={(event) => rove(event, STEPS)}
      >
        {tags.map((tag) => (
          <li key={tag}>
            <button
              type="button"
              title={`${classes[tag]}: on ${plural(sizes[tag] ?? 0, "row")}`}
              {...behaviour(tag, null)}
            >
              <span class="clip">{names[tag]}</span>
              <span class="muted small">{count(sizes[tag] ?? 0)}</span>
            </button>
            {counter(tag, 0)}
            {counter(tag, 1)}
          </li>
        ))}
      </ul>
      {session.showsMethod.value && (
        <div class="small scoring">
          <span class="muted">Score a tag by</span>
          {menu("Scorer", "score", scores, score)}
          <span class="muted">and a row by</span>
          {menu("Aggregator", "aggregator", aggregators, aggregator ?? "")}
        </div>
      )}
      <div class="line small matrix-foot">
        <MethodSwitch session={session} />
      </div>
    </>
  );
}
