import grid from "../joint/grid.css";
import { widget } from "../mount";
import { EditorView } from "./editor/Editor";
import editor from "./editor/editor.css";
import { Lab } from "./lab/Lab";
import lab from "./lab/lab.css";

export default widget({
  "noise-editor": { Component: EditorView, styles: [grid, editor] },
  "noise-lab": { Component: Lab, styles: [grid, editor, lab] },
});
