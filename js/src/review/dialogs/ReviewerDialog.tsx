import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { rename } from "../actions/reviewer";
import type { Session } from "../state/session";

export function ReviewerDialog({ session, close }: { session: Session; close(): void }) {
  const [typed, setTyped] = useState(session.status.reviewer);
  const name = typed.trim();
  const confirm = () => {
    if (!name) return;
    rename(session, name);
    close();
  };
  return (
    <Dialog title="Your name" onClose={close}>
      <p class="muted">
        It goes with your decisions from now on, and tells them from a colleague's.
      </p>
      <div class="line">
        <input
          aria-label="Reviewer"
          style="flex: 1"
          maxLength={100}
          value={typed}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && !event.isComposing && confirm()}
        />
        <Button look="primary" disabled={!name} onClick={confirm}>
          Use this name
        </Button>
      </div>
    </Dialog>
  );
}
