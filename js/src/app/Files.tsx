/** What leaves the page and comes back to it: the results, and worksheets for colleagues. */

import { useEffect, useRef, useState } from "preact/hooks";
import { focusHome } from "../keyboard";
import type { Session } from "../review/state/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";

/** Long enough for any browser to have read the file. */
const KEEP_MS = 60_000;

type Format = [format: string, name: string, content: string];

interface Download {
  name: string;
  content: string;
  notice: string;
  isRefused?: boolean;
}

/** The requests that clwidgets/app/service.py adds to the review's. */
interface Server {
  request(method: "downloads", params: object): Promise<Format[]>;
  request(
    method: "download",
    params: { format: string; mark_excluded: boolean },
  ): Promise<Download>;
  request(method: "take_worksheet", params: { name: string; content: string }): Promise<string[]>;
  request(method: "agreement", params: object): Promise<string>;
}

const serverOf = (session: Session) => session.bridge as unknown as Server;

function save({ name, content }: Download): void {
  const text = atob(content);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

function inBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function Team({ session, close }: { session: Session; close(): void }) {
  const server = serverOf(session);
  const [agreement, setAgreement] = useState("");
  const [[outcome, ...problems], setSaid] = useState<string[]>([]);
  const fail = (error: Error) => setSaid(["", error.message]);
  useEffect(() => {
    server.request("agreement", {}).then(setAgreement, fail);
  }, [session.status.revision]);
  const sendOut = () =>
    server.request("download", { format: "worksheet", mark_excluded: false }).then(save, fail);
  const takeBack = async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    if (!file) return;
    setSaid(["Reading…"]);
    const content = await inBase64(file);
    input.value = ""; // So that the same file can be chosen again, once it is mended.
    setSaid(await server.request("take_worksheet", { name: file.name, content }));
    session.sync();
  };
  return (
    <Dialog title="Work with others" onClose={close}>
      <p>Everybody who opens this address gets rows of their own. {agreement}</p>
      <p>Somebody who cannot open it can fill in a workbook.</p>
      <div class="line">
        <Button look="primary" onClick={sendOut}>
          Download a worksheet
        </Button>
      </div>
      <label class="stack">
        Take back a filled worksheet
        <input type="file" accept=".xlsx" onChange={(e) => takeBack(e.currentTarget).catch(fail)} />
      </label>
      <div class="stack" aria-live="polite">
        {outcome && <Notice>{outcome}</Notice>}
        {problems.map((problem) => (
          <Notice key={problem} tone="warning">
            {problem}
          </Notice>
        ))}
      </div>
    </Dialog>
  );
}

export function Files({ session }: { session: Session }) {
  const server = serverOf(session);
  const [formats, setFormats] = useState<Format[]>([]);
  const [isBusy, setBusy] = useState(false);
  const [shown, show] = useState<"team" | (Download & { format: string })>();
  const group = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    server.request("downloads", {}).then(setFormats, session.fail);
  }, []);
  const close = () => {
    show(undefined);
    focusHome(group.current as Element);
  };
  const download = (format: string, mark_excluded = false) => {
    setBusy(true);
    session.error.value = null;
    server
      .request("download", { format, mark_excluded })
      .then((file) => {
        if (!file.isRefused) save(file);
        if (file.notice) show({ ...file, content: "", format });
      })
      .catch(session.fail)
      .finally(() => setBusy(false));
  };
  return (
    <>
      <span class="cluster downloads small" role="group" aria-label="Results" ref={group}>
        <span class="muted">{isBusy ? "Preparing…" : "Download"}</span>
        {formats.map(([format, name, content]) => (
          <Button
            key={format}
            label={`Download ${name}: ${content}`}
            // A decision that is still on its way would be missing from the file.
            disabled={isBusy || !session.canDecide || session.outbox.items.value.length > 0}
            onClick={(event) => {
              // After a click the keys go on deciding; whoever came by Tab keeps their place.
              if (event.detail) focusHome(event.target as Element);
              download(format);
            }}
          >
            {name}
          </Button>
        ))}
        <Button look="quiet" onClick={() => show("team")}>
          Team…
        </Button>
      </span>
      {shown === "team" && <Team session={session} close={close} />}
      {shown && shown !== "team" && (
        <Dialog title={shown.isRefused ? "Not downloaded" : "Downloaded"} onClose={close}>
          <p>{shown.notice}</p>
          {shown.isRefused && (
            <Button
              look="primary"
              onClick={() => {
                close();
                download(shown.format, true);
              }}
            >
              Keep those rows, and mark them in a new column
            </Button>
          )}
        </Dialog>
      )}
    </>
  );
}
