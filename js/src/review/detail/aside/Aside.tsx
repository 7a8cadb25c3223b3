/** What helps to judge the item, one kind at a time. */

import type { Detail, Row } from "../../../protocol";
import { Link } from "../../../ui/Link";
import { Segmented } from "../../../ui/Segmented";
import type { AsideTab, Session } from "../../state/session";
import { Fields } from "../Item";
import { Copies } from "./Copies";
import { Evidence } from "./Evidence";
import { SimilarRows } from "./SimilarRows";
import { TrustedExamples } from "./TrustedExamples";

export function Aside({ session, row, detail }: { session: Session; row: Row; detail?: Detail }) {
  const { setup } = session;
  const hasX = setup.similarRows !== "none";
  const offered: [AsideTab, string, boolean][] = [
    ["similar", session.showsCopies ? "Copies" : "Similar", hasX && !session.isSample],
    ["examples", "Examples", hasX || setup.hasPictures],
    ["model", "Model", !session.isSample],
    ["fields", "Fields", setup.hasPictures && setup.fields.length > 0],
  ];
  const tabs = offered.flatMap(([tab, name, applies]) => (applies ? [[tab, name] as const] : []));
  const tab = (tabs.find(([each]) => each === session.asideTab.value) ?? tabs[0])?.[0];
  if (!tab) return null;
  const choose = (chosen: AsideTab) => {
    session.asideTab.value = chosen;
  };
  const found = tab === "similar" && session.similar.values.value.get(row.position)?.neighbours;
  const Alike = session.showsCopies ? Copies : SimilarRows;
  const list = () => session.ask("list_similar", { row: row.position });
  return (
    <div class="aside small">
      <div class="cluster">
        <Segmented label="Beside the item" options={tabs} value={tab} onChange={choose} />
        <span class="push" />
        {found && found.length > 0 && (
          <Link name="List all" title="List this row and those like it" onClick={list} />
        )}
      </div>
      <div class="scrolls" tabIndex={0} role="group" aria-label="Evidence" key={row.position}>
        {tab === "similar" && <Alike session={session} row={row} detail={detail} />}
        {tab === "examples" && detail && <TrustedExamples session={session} detail={detail} />}
        {tab === "model" && detail && (
          <Evidence session={session} row={row} bars={detail.evidence} />
        )}
        {tab === "fields" && detail && <Fields setup={setup} values={detail.fields} />}
      </div>
    </div>
  );
}
