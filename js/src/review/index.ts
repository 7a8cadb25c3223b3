import { widget } from "../mount";
import { Matrix, view, Whole, Workspace } from "./views";

export default widget({ review: view(Whole), table: view(Workspace), matrix: view(Matrix) });
