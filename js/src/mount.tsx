import { type FunctionComponent, render } from "preact";
import { Bridge, type Model } from "./bridge";
import { guardKeyboard } from "./keyboard";
import { followTheme } from "./theme";
import theme from "./theme.css";
import controls from "./ui/controls.css";

export interface View {
  Component: FunctionComponent<{ bridge: Bridge }>;
  styles: string[];
}

/** Draws a view in a shadow root of its own, out of reach of the host's CSS. Returns the cleanup. */
function mount(parent: HTMLElement, bridge: Bridge, views: Record<string, View>): () => void {
  const view = views[bridge.kind];
  if (!view) throw new Error(`clwidgets has no view of kind ${bridge.kind}`);
  const host = parent.appendChild(document.createElement("div"));
  host.className = "clwidgets";
  // In an HBox a container that is sized by queries would otherwise shrink to nothing.
  parent.style.flex ||= "1 1 auto";
  const style = document.createElement("style");
  style.textContent = [theme, controls, ...view.styles].join("");
  const root = document.createElement("div");
  root.className = "root";
  host.attachShadow({ mode: "open" }).append(style, root);

  const cleanups = [followTheme(root), guardKeyboard(host, root)];
  render(<view.Component bridge={bridge} />, root);
  return () => {
    render(null, root);
    for (const cleanup of cleanups) cleanup();
    host.remove();
  };
}

/** Draws what Python has escaped, as the host draws any HTML output. Returns the cleanup. */
function showSummary(parent: HTMLElement, html: string): () => void {
  const summary = parent.appendChild(document.createElement("div"));
  summary.className = "clwidgets-saved jp-RenderedHTMLCommon";
  summary.innerHTML = html;
  return () => summary.remove();
}

/** What anywidget loads. `views` are by the `_kind` of the Python widget. */
export function widget(views: Record<string, View>) {
  return {
    async render({ model, el }: { model: Model; el: HTMLElement }) {
      const bridge = new Bridge(model);
      const summary = await bridge.summaryIfSaved();
      const remove = summary ? showSummary(el, summary) : mount(el, bridge, views);
      return () => {
        remove();
        bridge.close();
      };
    },
  };
}
