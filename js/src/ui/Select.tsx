import { useState } from "preact/hooks";
import { BY_POINTER } from "../keyboard";

export interface Props<Value> {
  label: string;
  options: readonly (readonly [value: Value, text: string])[];
  value: Value;
  onChange(value: Value): void;
}

/** A native menu over values of any type. */
export function Select<Value>({ label, options, value, onChange }: Props<Value>) {
  // Shown until the kernel agrees, or a second arrow key would start from the old value again.
  const [chosen, setChosen] = useState<Props<Value>["options"][number]>();
  if (chosen && chosen[0] === value) setChosen(undefined);
  const shown = chosen ? chosen[0] : value;
  const choose = (index: number) => {
    const option = options[index];
    setChosen(option);
    if (option) onChange(option[0]);
  };
  return (
    <select
      aria-label={label}
      title={label}
      value={options.findIndex(([option]) => option === shown)}
      onChange={(event) => choose(event.currentTarget.selectedIndex)}
      onPointerDown={(event) => event.currentTarget.toggleAttribute(BY_POINTER, true)}
      onBlur={(event) => {
        setChosen(undefined);
        // A visit to another window is no reason to give the menu the keys.
        if (document.hasFocus()) event.currentTarget.removeAttribute(BY_POINTER);
      }}
    >
      {options.map(([, text], index) => (
        <option key={index} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}
