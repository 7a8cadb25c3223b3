/** Hosts the review on the page of the command `clwidgets review`, as a notebook would. */

import { widget } from "../mount";
import { view, Whole } from "../review/views";
import { Files } from "./Files";
import { NameFirst } from "./NameFirst";
import { connect } from "./socket";
import styles from "./standalone.css";

const TAB = "clwidgets.tab";

/** The same after a reload, so that the list is too. */
function tabKey(): string {
  const fresh = crypto.randomUUID();
  try {
    sessionStorage[TAB] ??= fresh;
    return sessionStorage[TAB];
  } catch {
    return fresh; // The browser's settings forbid storage.
  }
}

function followSystemTheme(): void {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => document.body.classList.toggle("dark", dark.matches);
  dark.addEventListener("change", apply);
  apply();
}

const { search: token } = new URL(import.meta.url);
const socket = new URL(`socket${token}&tab=${tabKey()}`, import.meta.url.replace(/^http/, "ws"));

followSystemTheme();
const standalone = view(
  ({ session }) => (
    <NameFirst session={session}>
      <Whole session={session} tools={<Files session={session} />} />
    </NameFirst>
  ),
  styles,
);
const model = await connect(socket, "standalone");
const el = document.querySelector("main") as HTMLElement;
el.replaceChildren();
widget({ standalone }).render({ model, el });
