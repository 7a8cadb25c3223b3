/** The ways to choose rows: the matrix or the tags, and the user's columns. */

import { useState } from "preact/hooks";
import { Segmented } from "../ui/Segmented";
import { ColumnsPanel } from "./columns/ColumnsPanel";
import { MatrixPanel } from "./matrix/MatrixPanel";
import { TagOverview } from "./matrix/TagOverview";
import type { Session } from "./state/session";

type Tab = "classes" | "map" | "columns";

export function SidePanel({ session }: { session: Session }) {
  const { tags, isJointWhole, columns } = session.setup;
  const [chosen, choose] = useState<Tab>("classes");
  const tabs: [Tab, string][] = [["classes", tags ? "Tags" : "Matrix"]];
  if (isJointWhole === false) tabs.push(["map", "Map"]);
  if (columns.length) tabs.push(["columns", "Columns"]);
  const tab = tabs.some(([each]) => each === chosen) ? chosen : "classes";
  return (
    <div class="panel stack side">
      {tabs.length > 1 && <Segmented label="Panel" options={tabs} value={tab} onChange={choose} />}
      {tab === "columns" ? (
        <ColumnsPanel session={session} />
      ) : tags ? (
        <TagOverview session={session} />
      ) : (
        <MatrixPanel session={session} showsMap={tab === "map"} />
      )}
    </div>
  );
}
