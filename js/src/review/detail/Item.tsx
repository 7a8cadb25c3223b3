/** The row itself: its picture, its text, its features, or what the user's function made of it. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Detail, Row, Setup } from "../../protocol";
import { Icon } from "../../ui/Icon";
import { Notice } from "../../ui/Notice";
import type { Session } from "../state/session";
import { Picture, RowPicture } from "./Picture";

/** Markup that the user's own object declared. A shadow root keeps its styles to itself. */
function Markup({ html }: { html: string }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const host = ref.current as HTMLElement;
    (host.shadowRoot ?? host.attachShadow({ mode: "open" })).innerHTML = html;
  }, [html]);
  return <div ref={ref} />;
}

const LONGEST_SHORT_FIELD = 28;

export function Fields({ setup, values }: { setup: Setup; values: string[] }) {
  const isLong = (name: string, value = "") => name.length + value.length > LONGEST_SHORT_FIELD;
  return (
    <dl class="fields small">
      {setup.fields.map((name, index) => (
        <div key={index} class={isLong(name, values[index]) ? "long" : undefined}>
          <dt class="clip" title={name}>
            {name}
          </dt>
          <dd>{values[index]}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What the table already knows of a row, for as long as a busy kernel holds back its detail. */
function preview(setup: Setup, row: Row): Pick<Detail, "rendered" | "prose" | "fields"> {
  const cells = (isProse: boolean) =>
    row.cells.filter((_, i) => setup.columns[i]?.isProse === isProse);
  return { rendered: null, prose: cells(true), fields: cells(false) };
}

export function Item({ session, row, detail }: { session: Session; row: Row; detail?: Detail }) {
  const { setup } = session;
  const { rendered, prose, fields } = detail ?? preview(setup, row);
  const proseNames = setup.columns.filter((column) => column.isProse).map(({ name }) => name);
  const isReplaced = rendered !== null && !rendered.problem;
  const showsFields = !isReplaced && !setup.hasPictures && setup.fields.length > 0;
  const hasText = isReplaced ? !rendered.image : Boolean(rendered || prose.length || showsFields);
  const hasPicture = Boolean(rendered?.image) || setup.hasPictures;
  const look = { alt: `Row ${row.name}`, look: "large" } as const;
  if (!hasPicture && !hasText) {
    if (setup.votes) return null;
    const advice =
      "There is nothing to show: this review was given labels, but not the rows themselves.";
    return <p class="empty">{detail && advice}</p>;
  }
  return (
    <div class="item">
      {hasPicture && (
        <button
          type="button"
          class="frame"
          aria-label="Zoom"
          title="Zoom (Z)"
          onClick={() => session.openDialog({ kind: "zoom" })}
        >
          {rendered?.image ? (
            <Picture picture={rendered.image} {...look} />
          ) : (
            <RowPicture session={session} position={row.position} {...look} />
          )}
          <Icon name="zoom" />
        </button>
      )}
      {hasText && (
        <div
          class="item-text scrolls"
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
          {showsFields && <Fields setup={setup} values={fields} />}
        </div>
      )}
    </div>
  );
}
