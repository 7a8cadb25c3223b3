import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count, plural } from "../../../format";
import type { LabPage, LabRow } from "../../../protocol";
import { Button } from "../../../ui/Button";
import { rove } from "../../../ui/behaviour/roving";
import { Notice } from "../../../ui/Notice";
import { columnName, follow, type Scene } from "../scene";
import { useReply } from "../useReply";
import { ClassName, Observation, Outcome } from "./parts";

type Column = [heading: string, content: (row: LabRow) => ComponentChildren, look?: string];

/** It stays mounted behind the steps, so that it keeps its page and its place. */
export function RowList(scene: Scene) {
  const { bridge, trial, cell } = scene;
  const [turned, turn] = useState({ of: cell.value, offset: 0 });
  const offset = turned.of === cell.value ? turned.offset : 0;
  const params = { matrix: trial.matrix, cell: cell.value, offset };
  const { result: page, error } = useReply(bridge, "cell_rows", params);
  if (error) return <Notice tone="error">{error}</Notice>;
  if (!page) return null;
  const end = page.start + page.rows.length;
  const go = (offset: number) => turn({ of: cell.value, offset });
  return (
    <div class={`stack list ${scene.isListing.value ? "" : "behind"}`}>
      <div class="cluster small">
        <Title {...scene} page={page} />
        <span class="push" />
        {page.total > page.size && (
          <>
            <span class="muted">
              {count(page.start + 1)}–{count(end)}
            </span>
            <Button
              icon="left"
              label="Previous rows"
              disabled={page.start === 0}
              onClick={() => go(page.start - 1)}
            />
            <Button
              icon="right"
              label="Next rows"
              disabled={end === page.total}
              onClick={() => go(end)}
            />
          </>
        )}
      </div>
      {page.total === 0 ? (
        <p class="empty">No row is counted here. Click another cell, or add noise to this one.</p>
      ) : (
        <Table key={JSON.stringify([page.cell, page.start])} {...scene} page={page} />
      )}
    </div>
  );
}

function Title({ names, short, cell, page, showTruth }: Scene & { page: LabPage }) {
  const sides = Object.entries(page.cell ?? {}).flatMap(([side, code]) =>
    code === null ? [] : [{ side, code }],
  );
  const words = (all: string[]) => sides.map(({ side, code }) => `${side} ${all[code]}`).join(", ");
  const clear = () => {
    cell.value = null;
  };
  return (
    <>
      <span class="clip" title={words(names)}>
        <b>{plural(page.total, "row")}</b>{" "}
        {page.cell ? (
          words(short) + (showTruth ? `: ${count(page.flipped)} really flipped` : "")
        ) : (
          <span class="muted">· suspected first. Click one to follow it.</span>
        )}
      </span>
      {page.cell && <Button icon="close" label="List all rows" onClick={clear} />}
    </>
  );
}

function Table(scene: Scene & { page: LabPage }) {
  const { page, setup, showTruth, followed } = scene;
  const [first] = page.rows;
  const columns: (Column | false)[] = [
    (first?.text != null || first?.picture != null) && [
      first.picture ? "Image" : "Text",
      (row) => <Observation row={row} />,
      first.text === null ? "" : "wide",
    ],
    page.cell?.given == null && ["Given", (row) => <ClassName {...scene} code={row.given} />],
    page.cell?.likely == null && ["Likely", (row) => <ClassName {...scene} code={row.likely} />],
    ["Quality", (row) => row.quality?.toFixed(3) ?? "–"],
    showTruth && ["True", (row) => <ClassName {...scene} code={row.truth} />],
    ...setup.fields.map((name, at): Column => [columnName(name), (row) => row.fields[at], "muted"]),
  ];
  const shown = columns.filter((column) => column !== false);
  return (
    <div class="scroller">
      <table
        aria-label="Training rows"
        onKeyDown={(event) => rove(event, { ArrowUp: -1, ArrowDown: 1 })}
      >
        <thead>
          <tr>
            {["Row", ...shown.map(([heading]) => heading)].map((heading, place) => (
              <th key={place} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {page.rows.map((row) => (
            <tr
              key={row.position}
              aria-current={row.position === followed.value}
              onClick={() => follow(scene, row.position)}
            >
              <td>
                <Outcome row={row} showTruth={showTruth} />
                <button
                  type="button"
                  aria-label={`Follow row ${row.name}`}
                  tabIndex={row === first ? 0 : -1}
                >
                  {row.name}
                </button>
              </td>
              {shown.map(([, content, look], place) => (
                <td key={place} class={look}>
                  {content(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
