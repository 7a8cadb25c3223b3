import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { rename } from "../actions/reviewer";
import type { Session } from "../state/session";

interface FieldProps {
  label: string;
  initial: string;
  action: string;
  onConfirm(name: string): void;
}

export function NameField({ label, initial, action, onConfirm }: FieldProps) {
  const [typed, setTyped] = useState(initial);
  const name = typed.trim();
  const confirm = () => name && onConfirm(name);
  return (
    <div class="line">
      <input
        aria-label={label}
        style="flex: 1"
        maxLength={100}
        value={typed}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.isComposing && confirm()}
      />
      <Button look="primary" disabled={!name} onClick={confirm}>
        {action}
      </Button>
    </div>
  );
}

export function ReviewerDialog({ session, close }: { session: Session; close(): void }) {
  const confirm = (name: string) => {
    rename(session, name);
    close();
  };
  return (
    <Dialog title="Your name" onClose={close}>
      <p class="muted">
        It goes with your decisions from now on, and tells them from a colleague's.
      </p>
      <NameField
        label="Reviewer"
        initial={session.status.reviewer}
        action="Use this name"
        onConfirm={confirm}
      />
    </Dialog>
  );
}
