import { useState } from "preact/hooks";
import { focusHome } from "../../keyboard";
import { Button } from "../../ui/Button";
import type { Session } from "../state/session";

const FORMATS = [
  ["xlsx", "Excel", "the corrected data, the decisions and the history"],
  ["csv", "CSV", "the corrected data"],
  ["parquet", "Parquet", "the corrected data"],
  ["html", "Summary", "one page on what was checked and changed, with no rows"],
] as const;

/** Long enough for any browser to have read the file. */
const KEEP_MS = 60_000;

/** The request that clwidgets/app/service.py adds to the review's. */
interface Downloader {
  request(method: "download", params: { format: string }): Promise<Download>;
}

interface Download {
  name: string;
  content: string;
}

function save({ name, content }: Download): void {
  const text = atob(content);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

export function Downloads({ session }: { session: Session }) {
  const [isBusy, setBusy] = useState(false);
  const download = (format: string, event: MouseEvent) => {
    setBusy(true);
    session.error.value = null;
    // After a click the keys go on deciding; whoever came by Tab keeps their place.
    if (event.detail) focusHome(event.target as Element);
    (session.bridge as unknown as Downloader)
      .request("download", { format })
      .then(save)
      .catch(session.fail)
      .finally(() => setBusy(false));
  };
  return (
    <span class="cluster downloads small" role="group" aria-label="Results">
      <span class="muted">{isBusy ? "Preparing…" : "Download"}</span>
      {FORMATS.map(([format, name, content]) => (
        <Button
          key={format}
          label={`Download ${name} (.${format}): ${content}`}
          // A decision that is still on its way would be missing from the file.
          disabled={isBusy || !session.canDecide || session.outbox.items.value.length > 0}
          onClick={(event) => download(format, event)}
        >
          {name}
        </Button>
      ))}
    </span>
  );
}
