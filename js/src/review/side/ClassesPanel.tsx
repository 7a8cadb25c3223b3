/** The classes themselves: the pairs that overlap, and the ways to add, rename and merge them. */

import { useMemo, useRef } from "preact/hooks";
import { count, percent, plural } from "../../format";
import { fitNames } from "../../names";
import type { Overlap } from "../../protocol";
import { Button } from "../../ui/Button";
import { rove } from "../../ui/behaviour/roving";
import { useWidth } from "../../ui/behaviour/useWidth";
import { Combobox } from "../../ui/Combobox";
import { Link } from "../../ui/Link";
import type { Session } from "../state/session";
import { classNoun } from "../wording";
import { useCurrent } from "./useCurrent";

const [MOST_LISTED, FEW_CLASSES] = [200, 12];
const BESIDE_A_NAME = 115;
const STEPS = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 2, ArrowUp: -2 };

export function ClassesPanel({ session }: { session: Session }) {
  const { setup, query } = session;
  const { classes } = setup;
  const noun = classNoun(setup);
  const reply = useCurrent(session, "classes", {});
  // Its codes are those of the classes that there were when it was made.
  const { sizes = [], overlaps = [] } = reply?.classesKey === setup.classesKey ? reply : {};
  const box = useRef<HTMLDivElement>(null);
  const width = useWidth(box, 280);
  const names = useMemo(() => fitNames(classes, width - BESIDE_A_NAME, 12), [classes, width]);
  const most = overlaps[0]?.[2] ?? 1;
  const rename = (code: number) => session.openDialog({ kind: "rename", code });

  const pair = ([given, likely, rows, share]: Overlap, rank: number) => {
    const both = `${classes[given]} and ${classes[likely]}`;
    const name = `${both}: ${plural(rows, "row")}, ${percent(share)} of theirs`;
    return (
      <li key={rank} class="cluster">
        <button
          type="button"
          title={name}
          aria-label={name}
          aria-pressed={query.scope === "pair" && query.given === given && query.likely === likely}
          tabIndex={rank === 0 ? 0 : -1}
          onClick={() => session.ask("select", { scope: "pair", given, likely })}
        >
          <span class="heat" style={{ "--level": rows / most }}>
            {count(rows)}
          </span>
          <span class="line">
            <span class="clip">{names[given]}</span>
            <span class="clip">
              <span class="muted">and </span>
              {names[likely]}
            </span>
          </span>
        </button>
        <Button
          look="quiet"
          label={`Merge ${both}`}
          tabIndex={-1}
          onClick={() => session.openDialog({ kind: "merge", pair: [given, likely] })}
        >
          Merge…
        </Button>
      </li>
    );
  };
  const line = (code: number) => (
    <li key={code} class="cluster">
      <button
        type="button"
        title={classes[code]}
        aria-pressed={query.scope === "all" && query.label === code}
        tabIndex={code === 0 ? 0 : -1}
        onClick={() => session.listClass(code)}
      >
        <span class="clip">{names[code]}</span>
        <span class="muted push">{sizes[code] !== undefined && count(sizes[code])}</span>
      </button>
      <Button
        look="quiet"
        label={`Rename ${classes[code]}`}
        tabIndex={-1}
        onClick={() => rename(code)}
      >
        Rename…
      </Button>
    </li>
  );
  return (
    <>
      <div class="stack pairs overlaps small" ref={box}>
        <h3 class="muted">Overlap: rows between two {setup.tags ? "tags" : "classes"}</h3>
        <ol
          class="scrolls choices"
          aria-label="Overlapping pairs"
          onKeyDown={(e) => rove(e, STEPS)}
        >
          {overlaps.map(pair)}
          {overlaps.length === 0 && (
            <li class="empty">{sizes.length ? "No two overlap." : "Counting…"}</li>
          )}
        </ol>
      </div>
      <div class="stack pairs small">
        <div class="cluster">
          {classes.length > FEW_CLASSES ? (
            <Combobox label={`Rename a ${noun}`} names={classes} floating onChoose={rename} />
          ) : (
            <h3 class="muted">Rows in each {noun}</h3>
          )}
          <span class="push" />
          <Link
            name={`New ${noun}…`}
            onClick={() => session.openDialog({ kind: "create", name: "" })}
          />
        </div>
        <ul
          class="scrolls choices"
          aria-label={setup.tags ? "All tags" : "All classes"}
          onKeyDown={(e) => rove(e, STEPS)}
        >
          {[...classes.keys()].slice(0, MOST_LISTED).map(line)}
          {classes.length > MOST_LISTED && (
            <li class="muted">{count(classes.length - MOST_LISTED)} more. Type to find one.</li>
          )}
        </ul>
      </div>
    </>
  );
}
