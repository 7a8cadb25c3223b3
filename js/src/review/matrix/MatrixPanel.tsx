import { useEffect, useState } from "preact/hooks";
import { count, plural } from "../../format";
import { JointGrid } from "../../joint/JointGrid";
import { type Cell, MEASURES, type Measure } from "../../joint/joint";
import type { Joint } from "../../protocol";
import { Button } from "../../ui/Button";
import { Combobox } from "../../ui/Combobox";
import { Segmented } from "../../ui/Segmented";
import type { Session } from "../state/session";
import { ConfusedPairs } from "./ConfusedPairs";
import { OverviewMap } from "./OverviewMap";

export const LARGEST_COMPACT = 12;

export function MatrixPanel({ session }: { session: Session }) {
  const { classes, totals, isJointWhole, reportVersion, classesKey } = session.setup;
  const { scope, given, likely } = session.query;
  const joint = session.snapshot.value.joint as Joint;
  const [measure, setMeasure] = useState<Measure>("counts");
  const [isOpen, setOpen] = useState(true);
  const isLarge = classes.length > LARGEST_COMPACT;
  const selected = scope === "cell" ? { given, likely } : null;

  const select = (cell: Cell) => session.ask("select", { scope: "cell", ...cell });
  const goTo = (cell: Record<keyof Cell, number>) => {
    if (isJointWhole) select(cell);
    else session.ask("around", { ...cell, select: true });
  };
  const find = (code: number) => {
    if (!isJointWhole) session.ask("around", { given: code, likely: code, select: false });
    select({ given: code, likely: null });
  };

  // A cell that was selected from Python or from another view may lie outside the window.
  useEffect(() => {
    const cell = { given: given ?? likely ?? 0, likely: likely ?? given ?? 0 };
    const isShown = joint.given.includes(cell.given) && joint.likely.includes(cell.likely);
    if (selected && !isShown) session.ask("around", { ...cell, select: false });
  }, [scope, given, likely, reportVersion]);

  const uncounted = (
    <Button
      look="quiet"
      pressed={scope === "uncounted"}
      onClick={() => session.ask("select", { scope: "uncounted" })}
    >
      {plural(totals.uncounted, "row")} in no cell
    </Button>
  );
  return (
    <div class="panel stack matrix">
      <div class="line">
        <h2>Confident joint</h2>
        {isLarge && <span class="muted">{count(classes.length)} classes</span>}
        {isLarge && uncounted}
        <span class="push" />
        {isLarge && isOpen && (
          <Combobox label="Find a class" names={classes} floating onChoose={find} />
        )}
        {isOpen && (
          <Segmented label="Show" options={MEASURES} value={measure} onChange={setMeasure} />
        )}
        {isLarge && (
          <Button
            icon={isOpen ? "up" : "down"}
            label={isOpen ? "Hide the matrix" : "Show the matrix"}
            onClick={() => setOpen(!isOpen)}
          />
        )}
      </div>
      {isOpen && (
        <div class="line matrix-parts">
          {!isJointWhole && (
            <OverviewMap
              key={reportVersion}
              session={session}
              selected={selected}
              onSelect={goTo}
            />
          )}
          <JointGrid
            key={`classes ${classesKey}`}
            classes={classes}
            joint={joint}
            measure={measure}
            selected={selected}
            onSelect={select}
          />
          {isLarge && <ConfusedPairs setup={session.setup} selected={selected} onSelect={goTo} />}
        </div>
      )}
      {!isLarge && <div class="line small matrix-foot">{uncounted}</div>}
    </div>
  );
}
