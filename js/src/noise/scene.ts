import type { Signal } from "@preact/signals";
import type { Bridge } from "../bridge";
import type { Cell } from "../matrix/joint";
import type { Setting, Trial } from "./protocol";

/** The traits that say what is on show. */
export interface Choices {
  axes: Signal<string[]>;
  cell: Signal<Cell | null>;
  step: Signal<string>;
}

/** What every panel of results is given. */
export interface Scene extends Choices {
  bridge: Bridge;
  names: string[];
  setting: Setting;
  trial: Trial;
  showTruth: boolean;
}
