import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { fitNames } from "../../names";
import type { Matrix } from "../../protocol";
import { NAME_PX } from "./Frame";

/** The share off the diagonal that gets the full colour. It is fixed, so matrices compare. */
const DEEPEST = 0.5;

interface Props {
  label: string;
  names: string[];
  /** In percent. */
  values: Matrix;
  across: string;
  isGrid?: boolean;
  describe?(given: number, truth: number): string;
  children(percent: number, given: number, truth: number): ComponentChildren;
}

/** A noise matrix with named axes, in the look of the confident joint. */
export function MatrixTable({ label, names, values, across, isGrid, describe, children }: Props) {
  const short = useMemo(() => fitNames(names, NAME_PX, 11), [names]);
  const heading = (code: number) => ({
    title: names[code],
    "aria-label": names[code],
    children: <span class="clip">{short[code]}</span>,
  });
  const level = (percent: number, peak: number) => Math.sqrt(Math.min(1, percent / 100 / peak));
  return (
    <div class="joint shares">
      <span class="axis across">{across}</span>
      <span class="axis down">Given label</span>
      <div class="cells" tabIndex={isGrid ? undefined : 0}>
        <table role={isGrid ? "grid" : undefined} aria-label={label}>
          <tbody>
            <tr>
              <td role="presentation" />
              {names.map((_, code) => (
                <th key={code} role="columnheader" {...heading(code)} />
              ))}
            </tr>
            {values.map((row, given) => (
              <tr key={given}>
                <th scope="row" {...heading(given)} />
                {row.map((value, truth) => (
                  <td
                    key={truth}
                    class={`cell ${given === truth ? "diagonal" : ""} ${value ? "" : "zero muted"}`}
                    title={describe?.(given, truth)}
                    style={{ "--level": level(value, given === truth ? 1 : DEEPEST) }}
                  >
                    {children(value, given, truth)}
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
