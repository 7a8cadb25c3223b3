import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../../ui/Button";
import { Segmented } from "../../../ui/Segmented";
import type { Scene } from "../scene";
import { RowList } from "./RowList";
import { STEP_NAMES, Steps } from "./Steps";

const TABS = ["rows", ...STEP_NAMES];

/** The rows of the selected cell, and one of them followed through the method. */
export function RowsPanel(scene: Scene) {
  const { step, isListing, cell, followed } = scene;
  // Whoever makes a choice, here or in Python, gets to see it.
  useOnChange(cell.value, () => go("rows"));
  useOnChange(step.value, () => go(step.value));
  useOnChange(followed.value, () => followed.value === null || go(step.value));

  // A row that is chosen by keyboard hides with the list, and the next key would go to the notebook.
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!panel.current?.querySelector(".behind:focus-within")) return;
    panel.current
      .querySelector<HTMLElement>('[aria-pressed="true"]')
      ?.focus({ preventScroll: true });
  });

  const go = (tab: string | undefined) => {
    isListing.value = tab === "rows";
    if (tab && tab !== "rows") step.value = tab;
  };
  const tab = isListing.value ? "rows" : step.value;
  const next = TABS[TABS.indexOf(tab) + 1];
  const options = TABS.map(
    (name, place) =>
      [name, `${place || ""} ${name[0]?.toUpperCase()}${name.slice(1)}`.trim()] as const,
  );
  return (
    <div class="panel stack result rows" ref={panel}>
      <div class="cluster">
        <Segmented label="Step" options={options} value={tab} onChange={go} />
        <Button icon="right" label="Next step" disabled={!next} onClick={() => go(next)} />
      </div>
      <RowList {...scene} />
      {!isListing.value && <Steps {...scene} />}
    </div>
  );
}

function useOnChange(value: unknown, react: () => void): void {
  const [key, last] = [JSON.stringify(value), useRef(JSON.stringify(value))];
  useLayoutEffect(() => {
    if (key !== last.current) react();
    last.current = key;
  }, [key]);
}
