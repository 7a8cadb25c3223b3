import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { focusHome } from "../keyboard";
import { isUnnamed, rememberedName, rename } from "../review/actions/reviewer";
import { NameField } from "../review/dialogs/ReviewerDialog";
import type { Session } from "../review/state/session";

/** Keeps the review out of reach until it is known whose decisions these are. */
export function NameFirst(props: { session: Session; children: ComponentChildren }) {
  const { session, children } = props;
  const [isRemembered] = useState(() => rememberedName(session) !== null);
  const isAsking = isUnnamed(session) && !isRemembered;
  const page = useRef<HTMLDivElement>(null);
  const cover = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isAsking) cover.current?.querySelector("input")?.focus();
    else focusHome(page.current as Element);
  }, [isAsking]);
  return (
    <>
      <div class="standalone" inert={isAsking} ref={page}>
        {children}
      </div>
      {isAsking && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it keeps keys from the review.
        <div class="backdrop" tabIndex={-1} ref={cover} onKeyDown={(e) => e.stopPropagation()}>
          <div class="dialog stack" role="dialog" aria-modal="true" aria-label="Who is reviewing?">
            <h2>What is your name?</h2>
            <p class="muted">
              It is saved with each of your decisions, and tells them from a colleague's. This
              browser will remember it.
            </p>
            <NameField
              label="Your name"
              initial=""
              action="Start reviewing"
              onConfirm={(name) => rename(session, name)}
            />
          </div>
        </div>
      )}
    </>
  );
}
