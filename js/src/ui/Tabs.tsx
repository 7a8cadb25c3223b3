import { rove } from "./behaviour/roving";
import type { Props } from "./Select";

/** The names of the panels that share one place. */
export function Tabs<Value>({ label, options, value, onChange }: Props<Value>) {
  return (
    <div
      class="tabs"
      role="tablist"
      aria-label={label}
      onKeyDown={(event) => rove(event, { ArrowRight: 1, ArrowLeft: -1 })}
    >
      {options.map(([option, text]) => (
        <button
          key={text}
          type="button"
          role="tab"
          aria-selected={option === value}
          tabIndex={option === value ? 0 : -1}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
