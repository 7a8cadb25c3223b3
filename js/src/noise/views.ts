import grid from "../matrix/grid.css";
import type { View } from "../mount";
import { EditorView } from "./Editor";
import editor from "./editor.css";
import { Lab } from "./Lab";
import lab from "./lab.css";

export const NOISE_VIEWS: Record<string, View> = {
  "noise-editor": { Component: EditorView, styles: [grid, editor] },
  "noise-lab": { Component: Lab, styles: [grid, editor, lab] },
};
