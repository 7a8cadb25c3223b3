/** The ways to choose rows: the matrix or the tags, the classes, the user's columns, other lists. */

import { useState } from "preact/hooks";
import { Segmented } from "../../ui/Segmented";
import { MatrixPanel } from "../matrix/MatrixPanel";
import { TagOverview } from "../matrix/TagOverview";
import type { Session } from "../state/session";
import { AnnotatorsPanel } from "./AnnotatorsPanel";
import { ClassesPanel } from "./ClassesPanel";
import { ColumnsPanel } from "./ColumnsPanel";
import { ListsPanel } from "./ListsPanel";

const PANELS = {
  annotators: AnnotatorsPanel,
  classes: ClassesPanel,
  columns: ColumnsPanel,
  lists: ListsPanel,
};

type Tab = "matrix" | "map" | keyof typeof PANELS;

export function SidePanel({ session }: { session: Session }) {
  const { tags, votes, isJointWhole, columns } = session.setup;
  const [chosen, choose] = useState<Tab>("matrix");
  const tabs: [Tab, string][] = [["matrix", tags ? "Suspects" : "Matrix"]];
  if (isJointWhole === false) tabs.push(["map", "Map"]);
  if (votes) tabs.push(["annotators", "Annotators"]);
  tabs.push(["classes", tags ? "Tags" : "Classes"]);
  if (columns.length) tabs.push(["columns", "Columns"]);
  tabs.push(["lists", "Lists"]);
  const tab = tabs.some(([each]) => each === chosen) ? chosen : "matrix";
  const Panel = tab === "matrix" || tab === "map" ? tags && TagOverview : PANELS[tab];
  return (
    <div class="panel stack side">
      <Segmented label="Panel" options={tabs} value={tab} onChange={choose} />
      {Panel ? (
        <Panel session={session} />
      ) : (
        <MatrixPanel session={session} showsMap={tab === "map"} />
      )}
    </div>
  );
}
