/** The review's messages. clwidgets/widgets/review_view.py is the other side. */

import type { Joint } from "../matrix/joint";

/** The class codes that make up a label: none or one, or any number of tags. */
export type Label = number[];

export type Decision = "accept" | "reject" | "relabel" | "exclude" | "unsure";

export type Step = "undo" | "redo";

export type Scope =
  "suspected" | "unflagged" | "all" | "uncounted" | "unlabelled" | "spot_check" | "cell" | "tag";

export type Sort =
  | "row"
  | "given_label"
  | "suggested_label"
  | "label_quality"
  | "error_probability"
  | "decision"
  | number;

export interface Query {
  scope: Scope;
  given: number | null;
  likely: number | null;
  tag: number | null;
  label: number | null;
  decision: Decision | "undecided" | "decided" | "conflict" | null;
  search: string;
  sort: Sort;
  descending: boolean;
}

export interface Column {
  number: number;
  name: string;
  isNumeric: boolean;
  isProse: boolean;
}

export type Confusion = [given: number, likely: number, rows: number];

export type TagCounts = [missing: number, extra: number][];

/** What never changes during a review. */
export interface Setup {
  classes: string[];
  totals: Record<"rows" | "suspected" | "unlabelled" | "uncounted" | "agreement", number>;
  pageSize: number;
  columns: Column[];
  fields: string[];
  hasPictures: boolean;
  /** The reviewer's default name, unless the notebook chose one. */
  login: string | null;
  pairs?: Confusion[];
  isJointWhole?: boolean;
  tags?: { sizes: number[]; counts: TagCounts; scores: string[]; aggregators: string[] };
}

export interface Picture {
  url?: string;
  isTiny?: boolean;
  problem?: string;
}

export interface Row {
  position: number;
  name: string;
  given: Label;
  cells: string[];
  thumbnail: Picture | null;
  /** Absent in a spot check. */
  opinion?: {
    suggested: Label;
    quality: number | null;
    errorProbability: number | null;
    isIssue: boolean;
    driver: number;
  };
}

export interface Verdict {
  decision: Decision;
  label: Label;
  /** The revision that it was read at. It tells the kernel what the reviewer has seen. */
  asOf?: number;
  rivals?: (Verdict & { reviewer: string; note: string })[];
}

export type Verdicts = [position: number, verdict: Verdict | null, note: string][];

/** A saved decision that waits, beside its candidate row. Its labels may be no classes here. */
export interface Pair {
  name: string;
  decision: Decision | null;
  given: string;
  label: string;
  note: string;
  reviewer: string;
  reason: string;
  row: Row;
}

export interface Page {
  version: number;
  start: number;
  rows: Row[];
  verdicts: Verdicts;
}

export interface Evidence {
  code: number;
  probability: number;
  threshold: number | null;
}

export interface Examples {
  code: number;
  items: { name: string; image: Picture | null; text: string; fields: string[] }[];
}

export interface Detail {
  position: number;
  image: Picture | null;
  rendered: { text?: string; html?: string; image?: Picture; problem?: string } | null;
  prose: string[];
  fields: string[];
  evidence: Evidence[];
  examples: Examples[];
}

export interface Status {
  revision: number;
  file: string;
  folder: string;
  decided: number;
  decidedSuspects: number;
  /** Saved decisions that are not in force, and how many of them have a candidate row. */
  unmatched: { total: number; waiting: number; files: string[]; cause: string };
  reviewer: string;
  /** What "Saved" leaves open on this host. */
  caveat: string | null;
  conflicts: number;
  /** The uid of the action that each kind of step would take. */
  next: Record<Step, string | null>;
  warnings: string[];
  /** Whether each of the last single decisions found an error. */
  recent: boolean[];
  curve: [reviewed: number, found: number][];
}

export interface Listing {
  version: number;
  query: Query;
  total: number;
  waiting: number;
  score: string;
  aggregator: string | null;
}

export interface Snapshot {
  status: Status;
  listing: Listing;
  showsRows: boolean;
  verdicts: Verdicts;
  /** An offset to move to. The length of the list means its end. */
  cursor: number | null;
  page?: Page;
  joint?: Joint;
  decidedTags?: TagCounts;
  setup?: Setup;
}

export interface Outlook {
  estimate: number;
  low: number;
  high: number;
  /** 0 where the range is only a rough estimate. */
  sampleSize: number;
  awaitingCheck: number;
  hasBetterOrder: boolean;
}

export interface Overview {
  top: number;
  left: number;
  span: number;
  step: number;
  cells: Confusion[];
}
