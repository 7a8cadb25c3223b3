import { BY_POINTER } from "../keyboard";

export interface Props<Value> {
  label: string;
  options: readonly (readonly [value: Value, text: string])[];
  value: Value;
  onChange(value: Value): void;
}

/** A native menu over values of any type. */
export function Select<Value>({ label, options, value, onChange }: Props<Value>) {
  const choose = (index: number) => {
    const option = options[index];
    if (option) onChange(option[0]);
  };
  return (
    <select
      aria-label={label}
      title={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={(event) => choose(event.currentTarget.selectedIndex)}
      onPointerDown={(event) => event.currentTarget.toggleAttribute(BY_POINTER, true)}
      // A visit to another window is no reason to give the menu the keys.
      onBlur={(event) => document.hasFocus() && event.currentTarget.removeAttribute(BY_POINTER)}
    >
      {options.map(([, text], index) => (
        <option key={index} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}
