/** The row itself: its picture, its text, its features, or what the user's function made of it. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Detail, Row, Setup } from "../../protocol";
import { Notice } from "../../ui/Notice";
import { Picture } from "./Picture";

/** Markup that the user's own object declared. A shadow root keeps its styles to itself. */
function Markup({ html }: { html: string }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const host = ref.current as HTMLElement;
    (host.shadowRoot ?? host.attachShadow({ mode: "open" })).innerHTML = html;
  }, [html]);
  return <div ref={ref} />;
}

const EXAMPLES_A_CLASS = 2;

/** The row's features and, for a plain table, those of trusted rows beside them. */
function Fields({ setup, detail }: { setup: Setup; detail: Detail }) {
  const groups = detail.examples.flatMap(({ code, items: all }) => {
    const items = all.filter((item) => item.fields.length).slice(0, EXAMPLES_A_CLASS);
    return items.length ? { name: setup.classes[code], items } : [];
  });
  const examples = groups.flatMap(({ items }) => items);
  return (
    <table class="fixed fields small">
      {groups.length > 0 && (
        <thead>
          <tr>
            <th scope="col">Feature</th>
            <th scope="col">This row</th>
            {groups.map(({ name, items }, place) => (
              <th key={place} scope="col" colSpan={items.length} class="clip" title={name}>
                Typical {name}
              </th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        {setup.fields.map((name, index) => (
          <tr key={index}>
            <th scope="row" class="clip" title={name}>
              {name}
            </th>
            <td>{detail.fields[index]}</td>
            {examples.map((example, place) => (
              <td
                key={place}
                class="muted clip"
                title={`Row ${example.name}: ${example.fields[index]}`}
              >
                {example.fields[index]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Content({ setup, row, detail }: { setup: Setup; row: Row; detail: Detail }) {
  const { rendered, prose } = detail;
  const picture = rendered?.image ?? detail.image;
  const proseNames = setup.columns.filter((column) => column.isProse).map(({ name }) => name);
  const isReplaced = rendered !== null && !rendered.problem;
  const hasText = isReplaced ? !rendered.image : rendered || prose.length || setup.fields.length;
  if (!picture && !hasText) {
    return (
      <p class="empty">Pass X to find_issues, or images= or render= to Review, to see the row.</p>
    );
  }
  return (
    <>
      {picture && <Picture picture={picture} alt={`Row ${row.name}`} size="large" />}
      {Boolean(hasText) && (
        <div
          class="item-text"
          tabIndex={0}
          role="group"
          aria-label="The row's content"
          key={row.position}
        >
          {rendered?.problem && <Notice tone="error">{rendered.problem}</Notice>}
          {rendered?.html !== undefined && <Markup html={rendered.html} />}
          {rendered?.text !== undefined && <p class="prose">{rendered.text}</p>}
          {!isReplaced &&
            prose.map((text, index) => (
              <div key={index}>
                {prose.length > 1 && <h3>{proseNames[index]}</h3>}
                <p class="prose">{text || <span class="muted">(no text)</span>}</p>
              </div>
            ))}
          {!isReplaced && setup.fields.length > 0 && <Fields setup={setup} detail={detail} />}
        </div>
      )}
    </>
  );
}

/** What the table already knows of a row, for as long as a busy kernel holds back its detail. */
function preview(setup: Setup, row: Row): Detail {
  const cells = (isProse: boolean) =>
    row.cells.filter((_, i) => setup.columns[i]?.isProse === isProse);
  const { position, thumbnail: image } = row;
  return {
    position,
    image,
    rendered: null,
    prose: cells(true),
    fields: cells(false),
    evidence: [],
    examples: [],
  };
}

export function Item({ setup, row, detail }: { setup: Setup; row: Row; detail?: Detail }) {
  const isKnown = detail || row.thumbnail || row.cells.length > 0;
  return (
    <div class="item">
      {isKnown && <Content setup={setup} row={row} detail={detail ?? preview(setup, row)} />}
    </div>
  );
}
