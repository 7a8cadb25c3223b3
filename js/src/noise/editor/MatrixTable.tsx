import type { ComponentChildren } from "preact";
import type { Matrix } from "../../protocol";

interface Props {
  label: string;
  names: string[];
  values: Matrix;
  /** The cells' width in pixels. Below 20 there is no room for names. */
  width: number;
  across?: string;
  /** The value off the diagonal that gets the full colour, so that two matrices can share it. */
  peak?: number;
  isGrid?: boolean;
  describe?(given: number, truth: number): string;
  children(value: number, given: number, truth: number): ComponentChildren;
}

export function offDiagonalPeak(...matrices: Matrix[]): number {
  const peaks = matrices.flatMap((rows) => rows.map((row, code) => Math.max(...row.with(code, 0))));
  return Math.max(...peaks);
}

/** A coloured K × K table with named axes, in the look of the confident joint. */
export function MatrixTable(props: Props) {
  const { names, values, width, isGrid, peak = offDiagonalPeak(values) } = props;
  const diagonalPeak = Math.max(...values.map((row, code) => row[code] ?? 0));
  const isUpright = names.some((name) => 7 * name.length > width);
  const header = (name: string) => <span class={width < 20 ? "offscreen" : "clip"}>{name}</span>;
  return (
    <div
      class={`joint shares ${width < 20 ? "tiny" : names.length > 12 ? "dense" : ""}`}
      style={{ "--cell": `${width}px` }}
    >
      <span class="axis across">{props.across ?? "True label"}</span>
      <span class="axis down">Given label</span>
      <div class="cells" tabIndex={isGrid ? undefined : -1}>
        <table
          role={isGrid ? "grid" : undefined}
          aria-label={props.label}
          class={isUpright ? "upright" : undefined}
        >
          <tbody>
            <tr>
              <td role="presentation" />
              {names.map((name, code) => (
                <th key={code} role="columnheader" title={name}>
                  {header(name)}
                </th>
              ))}
            </tr>
            {values.map((row, given) => (
              <tr key={given}>
                <th scope="row" title={names[given]}>
                  {header(names[given] ?? "")}
                </th>
                {row.map((value, truth) => (
                  <td
                    key={truth}
                    class={`cell ${given === truth ? "diagonal" : ""} ${value ? "" : "zero muted"}`}
                    title={props.describe?.(given, truth)}
                    style={{
                      "--level": Math.sqrt(value / ((given === truth ? diagonalPeak : peak) || 1)),
                    }}
                  >
                    {props.children(value, given, truth)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

/** The width of a cell at which two matrices fit side by side. */
export function pairWidth({ length }: string[]): number {
  return length <= 4 ? 34 : length <= 6 ? 28 : length <= 10 ? 24 : Math.floor(280 / length);
}
