import type { Signal } from "@preact/signals";
import type { Bridge } from "../../bridge";
import type { Cell } from "../../joint/joint";
import type { LabSetup } from "../../protocol";
import type { Trial } from "./runner";

/** The traits that say what is on show. */
export interface Choices {
  axes: Signal<[across: string, up: string]>;
  cell: Signal<Cell | null>;
  step: Signal<string>;
}

/** What every panel of results is given. */
export interface Scene extends Choices {
  bridge: Bridge;
  names: string[];
  setup: LabSetup;
  trial: Trial;
  showTruth: boolean;
}
