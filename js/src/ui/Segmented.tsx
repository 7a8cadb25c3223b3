import type { Props } from "./Select";

/** A choice among a few options, all on show. */
export function Segmented<Value>({ label, options, value, onChange }: Props<Value>) {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={text}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
