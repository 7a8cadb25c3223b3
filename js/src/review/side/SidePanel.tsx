/** The ways to choose rows: the matrix or the tags, the map, the classes, the columns, the lists. */

import { useState } from "preact/hooks";
import { Tabs } from "../../ui/Tabs";
import { MapPanel } from "../map/MapPanel";
import { MatrixPanel } from "../matrix/MatrixPanel";
import { TagOverview } from "../matrix/TagOverview";
import type { Session } from "../state/session";
import { AnnotatorsPanel } from "./AnnotatorsPanel";
import { ClassesPanel } from "./ClassesPanel";
import { ColumnsPanel } from "./ColumnsPanel";
import { ListsPanel } from "./ListsPanel";

const PANELS = {
  matrix: MatrixPanel,
  map: MapPanel,
  annotators: AnnotatorsPanel,
  classes: ClassesPanel,
  columns: ColumnsPanel,
  lists: ListsPanel,
};

type Tab = keyof typeof PANELS;

export function SidePanel({ session }: { session: Session }) {
  const { tags, votes, columns, reportVersion } = session.setup;
  const [chosen, choose] = useState<Tab>("matrix");
  const tabs: [Tab, string][] = [
    ["matrix", tags ? "Suspects" : "Matrix"],
    ["map", "Map"],
  ];
  if (votes) tabs.push(["annotators", "Annotators"]);
  tabs.push(["classes", tags ? "Tags" : "Classes"]);
  if (columns.length) tabs.push(["columns", "Columns"]);
  tabs.push(["lists", "Lists"]);
  const tab = tabs.some(([each]) => each === chosen) ? chosen : "matrix";
  const Panel = tags && tab === "matrix" ? TagOverview : PANELS[tab];
  return (
    <div class="panel stack side">
      <Tabs label="Panel" options={tabs} value={tab} onChange={choose} />
      {/* Another report may have other suspects, and so other points. */}
      <Panel key={tab === "map" ? reportVersion : tab} session={session} />
    </div>
  );
}
