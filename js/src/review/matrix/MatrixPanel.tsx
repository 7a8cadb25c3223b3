import { useEffect, useRef, useState } from "preact/hooks";
import { plural } from "../../format";
import { JointGrid } from "../../joint/JointGrid";
import { type Cell, MEASURES, type Measure } from "../../joint/joint";
import type { Joint } from "../../protocol";
import { Button } from "../../ui/Button";
import { useWidth } from "../../ui/behaviour/useWidth";
import { Combobox } from "../../ui/Combobox";
import { Segmented } from "../../ui/Segmented";
import { MethodSwitch } from "../MethodSwitch";
import type { Session } from "../state/session";
import { ConfusedPairs } from "./ConfusedPairs";
import { JointOverview } from "./JointOverview";

const FEW_CLASSES = 12;

export function MatrixPanel({ session }: { session: Session }) {
  const { classes, totals, isJointWhole, reportVersion, classesKey } = session.setup;
  const { scope, given, likely } = session.query;
  const joint = session.snapshot.value.joint as Joint;
  const showsMethod = session.showsMethod.value;
  const [chosenMeasure, setMeasure] = useState<Measure>("counts");
  const measure = showsMethod ? chosenMeasure : "counts";
  const [wantsOverview, setWantsOverview] = useState(false);
  const showsOverview = wantsOverview && !isJointWhole;
  const box = useRef<HTMLDivElement>(null);
  const width = useWidth(box, 280);
  const selected = scope === "cell" ? { given, likely } : null;

  const select = (cell: Cell) => session.ask("select", { scope: "cell", ...cell });
  const goTo = (cell: Record<keyof Cell, number>) => {
    if (isJointWhole) select(cell);
    else session.ask("around", { ...cell, select: true });
  };
  const find = (code: number) => {
    if (!isJointWhole) session.ask("around", { given: code, likely: code, select: false });
    session.listClass(code);
  };

  // A cell that was selected from Python or from another view may lie outside the window.
  useEffect(() => {
    const cell = { given: given ?? likely ?? 0, likely: likely ?? given ?? 0 };
    const isShown = joint.given.includes(cell.given) && joint.likely.includes(cell.likely);
    if (selected && !isShown) session.ask("around", { ...cell, select: false });
  }, [scope, given, likely, reportVersion]);

  return (
    <>
      <div class="cluster small">
        {classes.length > FEW_CLASSES ? (
          <Combobox label="Find a class" names={classes} floating onChoose={find} />
        ) : (
          <span class="muted clip">
            {showsMethod ? "The confident joint" : "Click a cell to list its rows"}
          </span>
        )}
        <span class="push" />
        {!isJointWhole && (
          <Button pressed={showsOverview} onClick={() => setWantsOverview(!showsOverview)}>
            Overview
          </Button>
        )}
      </div>
      {showsMethod && !showsOverview && (
        <Segmented label="Show" options={MEASURES} value={measure} onChange={setMeasure} />
      )}
      <div class="matrix-box" ref={box}>
        {showsOverview ? (
          <JointOverview
            key={reportVersion}
            session={session}
            selected={selected}
            onSelect={goTo}
          />
        ) : (
          <JointGrid
            key={`classes ${classesKey}`}
            {...{ classes, joint, measure, selected, width }}
            isPlain={!showsMethod}
            onSelect={select}
          />
        )}
      </div>
      <ConfusedPairs setup={session.setup} width={width} selected={selected} onSelect={goTo} />
      <div class="line small matrix-foot">
        {showsMethod && (
          <Button
            look="quiet"
            pressed={scope === "uncounted"}
            onClick={() => session.ask("select", { scope: "uncounted" })}
          >
            {plural(totals.uncounted, "row")} in no cell
          </Button>
        )}
        <MethodSwitch session={session} />
      </div>
    </>
  );
}
