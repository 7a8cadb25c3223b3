import type { Signal } from "@preact/signals";
import type { Bridge } from "../../bridge";
import type { Cell } from "../../joint/joint";
import type { LabSetup } from "../../protocol";
import type { Trial } from "./runner";

/** The traits that say what is on show. */
export interface Choices {
  axes: Signal<[across: string, up: string]>;
  cell: Signal<Cell | null>;
  /** The position of the row that the steps follow; null for the first in the list. */
  followed: Signal<number | null>;
  step: Signal<string>;
}

/** What every panel of results is given. */
export interface Scene extends Choices {
  bridge: Bridge;
  names: string[];
  short: string[];
  setup: LabSetup;
  trial: Trial;
  showTruth: boolean;
  /** Whether the list of rows is on show, or a step. */
  isListing: Signal<boolean>;
}

export function follow({ followed, isListing }: Scene, position: number): void {
  followed.value = position;
  isListing.value = false;
}

/** The columns of an array have only numbers. */
export function columnName(name: string): string {
  return name.replace(/^\d+$/, "column $&");
}

/** The pixels that the columns of a matrix can count on in the lab. */
export const ROOM = 200;
