import { useRef } from "preact/hooks";
import { inPercent } from "../matrix/shares";

interface Props {
  label: string;
  share: number;
  /** `gesture` stays the same through one drag. */
  onChange(share: number, gesture: object): void;
}

export function Slider({ label, share, onChange }: Props) {
  const gesture = useRef({});
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        value={100 * share}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber / 100, gesture.current)}
        onChange={() => {
          gesture.current = {};
        }}
      />
      <b>{inPercent(share)}%</b>
    </label>
  );
}
