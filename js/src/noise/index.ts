import grid from "../joint/grid.css";
import { widget } from "../mount";
import { EditorView } from "./editor/Editor";
import editor from "./editor/editor.css";
import { Lab } from "./lab/Lab";
import lab from "./lab/lab.css";
import rows from "./lab/rows/rows.css";
import matrix from "./matrix/matrix.css";

export default widget({
  "noise-editor": { Component: EditorView, styles: [grid, matrix, editor] },
  "noise-lab": { Component: Lab, styles: [grid, matrix, editor, lab, rows] },
});
