/** One view's state: what the kernel last said, and the cursor, picks and drafts of the page. */

import { batch, computed, signal } from "@preact/signals";
import type { Bridge, Method, Params, Result } from "../../bridge";
import type {
  ErrorsLeft,
  Query,
  Row,
  ScreenedList,
  Seen,
  Setup,
  Similar,
  Snapshot,
  Verdict,
} from "../../protocol";
import type { Outcome } from "../actions/outcome";
import { ScreenedLists } from "./lists";
import { Outbox } from "./outbox";
import { PictureCache } from "./pictureCache";
import { Prefetch } from "./prefetch";
import { RowCache } from "./rowCache";
import { UndoHistory } from "./undoHistory";

/** The requests that are answered with a snapshot. */
type Asking = { [M in Method]: Result<M> extends Snapshot ? M : never }[Method];
type Asked<M extends Asking> = Omit<Params<M>, "seen">;

/** The rows that a decision is for: some that are on screen, or those that the kernel counted. */
export type Target = { rows: Row[] } | { offer: string; count: number; spare: boolean };

/** It has a decision where a key has already chosen, and only the count is left to confirm. */
export interface Choosing extends Partial<Outcome> {
  target: Target;
  note?: string;
  /** Whether the class is for the row's copies as well. */
  isForGroup?: boolean;
}

export type ClassEdit =
  | { kind: "create"; name: string; onCreated?(code: number): void }
  | { kind: "rename"; code: number }
  | { kind: "merge"; pair: [number, number] };

type OpenDialog =
  | { kind: "help" | "spot_check" | "adopt" | "reviewer" | "zoom" }
  | ({ kind: "class" | "bulk" } & Choosing)
  | ClassEdit;

export type AsideTab = "similar" | "examples" | "model" | "fields";

/** A run of picks that is being made with Shift, and what was picked before it. */
interface Run {
  anchor: number;
  end: number;
  before: Map<number, Row>;
  picked: Map<number, Row>;
}

export class Session {
  readonly bridge: Bridge;
  readonly cache: RowCache;
  readonly pictures: PictureCache;
  readonly lists: ScreenedLists;
  readonly similar = new Prefetch<number, Similar>(async (positions) => {
    const found = await this.bridge.request("similar", { positions });
    return found.map((each) => [each.position, each]);
  }, 50);
  readonly outbox = new Outbox((method, params, onSaved) => this.#request(method, params, onSaved));
  readonly history = new UndoHistory();
  readonly snapshot;
  readonly #setup;
  readonly errorsLeft = signal<ErrorsLeft | null>(null);
  readonly error = signal<string | null>(null);
  /** An offset in the listing; one past the last row at the end of the list. */
  readonly cursor = signal(0);
  readonly picked = signal(new Map<number, Row>());
  run?: Run;
  readonly showsGallery = signal(false);
  /** The positions that are marked in the gallery, to be left out when its page is decided. */
  readonly exceptions = signal(new Set<number>());
  /** The offset of the gallery's page, once there has been time to look at it. */
  readonly seenPage = signal(-1);
  readonly asideTab = signal<AsideTab>("similar");
  /** Whether the method's own terms and figures are on show, as for teaching it. */
  readonly showsMethod = signal(false);
  readonly dismissedWarnings = signal<string[]>([]);
  readonly wantsSimilar = signal(false);
  readonly draft = signal<{ row: Row; text: string } | null>(null);
  readonly dialog = signal<OpenDialog | null>(null);
  readonly pageStart = computed(() => {
    const offset = Math.max(0, Math.min(this.cursor.value, this.listing.total - 1));
    return offset - (offset % this.setup.pageSize);
  });
  /** How many replies are due that may replace the list, move the cursor or open a dialog. */
  readonly #awaited = signal(0);
  /** The revision at which the reviewer chose this list, and by position, went to a decided row. */
  #listedAt: number;
  readonly #visitedAt = new Map<number, number>();

  static async open(bridge: Bridge): Promise<Session> {
    const seen = { reportVersion: -1, listingVersion: -1, positions: [], shown: [], window: null };
    return new Session(bridge, await bridge.request("open", { seen }));
  }

  private constructor(bridge: Bridge, first: Snapshot) {
    this.bridge = bridge;
    this.#setup = signal(first.setup as Setup);
    this.cache = new RowCache(bridge, () => this.#seen());
    this.pictures = new PictureCache(bridge);
    this.lists = new ScreenedLists(bridge);
    this.snapshot = signal(first);
    this.#listedAt = first.status.revision;
    this.#show(first);
  }

  get setup(): Setup {
    return this.#setup.value;
  }

  get status() {
    return this.snapshot.value.status;
  }

  get listing() {
    return this.snapshot.value.listing;
  }

  get query() {
    return this.listing.query as Required<Query>;
  }

  get current(): Row | undefined {
    return this.cache.rows.value.get(this.cursor.value);
  }

  /** Whether this is the page of the command, whose reviewer has no notebook. */
  get isStandalone(): boolean {
    return this.bridge.kind === "standalone";
  }

  /** What answers the page, as the reviewer knows it. */
  get answerer(): string {
    return this.isStandalone ? "server" : "kernel";
  }

  /** Whether the rows were drawn at random, and come without the model's opinion. */
  get isSample(): boolean {
    return this.query.scope === "spot_check" || this.isCheckingChanges;
  }

  get isCheckingChanges(): boolean {
    return this.query.scope === "changes";
  }

  get isInformative(): boolean {
    return this.isQueue && this.query.sort === "informative";
  }

  /** The queue is an order of work and no selection, so nothing is decided on all of it. */
  get isQueue(): boolean {
    return this.query.scope === "queue";
  }

  get isWholeQueue(): boolean {
    const { label, decision, search } = this.query;
    return this.isQueue && label === null && !decision && !search && !this.listing.where.length;
  }

  /** Whether each listed row has its copies beside it, in place of the similar rows. */
  get showsCopies(): boolean {
    return this.query.scope === "duplicates" || this.query.scope === "leaks";
  }

  get findsSimilar(): boolean {
    if (this.isSample || this.showsCopies) return false;
    return this.setup.similarRows === "shown" || this.wantsSimilar.value;
  }

  get isAtEnd(): boolean {
    return this.listing.total > 0 && this.cursor.value >= this.listing.total;
  }

  get hasSpotCheckEnded(): boolean {
    return this.query.scope === "spot_check" && this.isAtEnd && !this.waiting;
  }

  /** At the end of the list the gallery makes room for the next step. */
  get isInGallery(): boolean {
    return this.showsGallery.value && !this.isAtEnd;
  }

  get hasUnsaved(): boolean {
    return this.outbox.items.value.length > 0 || this.draft.value !== null;
  }

  get canDecide(): boolean {
    return this.bridge.isConnected && !this.outbox.error;
  }

  /** Whether a reply is due that may put another row under the cursor. */
  get isUnsettled(): boolean {
    const isDue = this.#awaited.value > 0 || this.lists.awaited.value !== null;
    return this.canDecide && (isDue || this.outbox.isUnforeseen);
  }

  /** Whether a key would decide the row that the reviewer means. */
  get isReady(): boolean {
    return this.canDecide && !this.isUnsettled;
  }

  /** How many listed rows still need a decision, once the pending ones are saved. */
  get waiting(): number {
    const waits = (verdict?: Verdict | null) =>
      Number(this.query.decision === "conflict" ? Boolean(verdict?.rivals?.length) : !verdict);
    let { waiting } = this.listing;
    for (const row of this.cache.rows.value.values()) {
      waiting += waits(this.verdict(row)) - waits(this.cache.verdicts.value.get(row.position));
    }
    return waiting;
  }

  verdict(row: Row): Verdict | null {
    return this.verdictAt(row.position);
  }

  /** `otherwise` is for a row that this list has not loaded. */
  verdictAt(position: number, otherwise: Verdict | null = null): Verdict | null {
    const known = [this.outbox.pending(position), this.cache.verdicts.value.get(position)];
    return [...known, otherwise].find((verdict) => verdict !== undefined) ?? null;
  }

  /**
   * The revision up to which deciding this row overrules other people. A decision that only arrived
   * under the cursor, or ahead of it, was not chosen: disagreeing with it is a conflict.
   */
  knownAsOf(position: number): number {
    return Math.max(this.#listedAt, this.#visitedAt.get(position) ?? 0);
  }

  /** The reviewer has turned to this row, and to any decision that it shows. */
  visit(row: Row): void {
    const asOf = this.verdict(row)?.asOf;
    if (asOf) this.#visitedAt.set(row.position, asOf);
  }

  sync(): void {
    this.#request("sync", {}).catch(this.fail);
  }

  /** Asks for something that the kernel answers with a snapshot. Deciding waits for it. */
  ask<M extends Asking>(method: M, params: Asked<M>): void {
    this.settle(method, params).catch(this.fail);
  }

  /** As `ask`, for a caller that goes on afterwards, or shows the failure itself. */
  settle<M extends Asking>(method: M, params: Asked<M>): Promise<void> {
    this.error.value = null;
    this.lists.awaited.value = null;
    return this.#awaiting(this.#request(method, params));
  }

  /** Shows the list once the kernel has found it. Deciding waits for it. */
  openList(name: ScreenedList): void {
    this.lists.awaited.value = name;
    this.lists.count([name]).catch(this.fail);
  }

  /** Lists the queue in one of its two orders, with no filter. */
  openQueue(sort: "error_probability" | "informative"): void {
    this.ask("change", { sort, descending: true });
    this.ask("select", { scope: "queue" });
  }

  listClass(code: number): void {
    this.ask("select", { scope: "all" });
    this.ask("change", { label: code });
  }

  /** Has the kernel set the list's undecided rows aside under this name, and count them. */
  countOffer(offer: string, spare = false): Promise<number> {
    const { version } = this.listing;
    return this.#awaiting(this.bridge.request("offer", { offer, version, spare }));
  }

  moveTo(offset: number): void {
    this.advanceTo(Math.min(offset, this.listing.total - 1));
    if (this.current) this.visit(this.current);
  }

  /** As `moveTo`, for a move that the page makes by itself. Past the last row lies the list's end. */
  advanceTo(offset: number): void {
    this.cursor.value = Math.max(0, Math.min(offset, this.listing.total));
  }

  showGallery(isShown: boolean): void {
    this.picked.value = new Map();
    this.seenPage.value = this.pageStart.value;
    this.showsGallery.value = isShown;
  }

  openDialog(dialog: OpenDialog): void {
    this.dialog.value = dialog;
  }

  pick(rows: Row[], isPicked: boolean): void {
    if (this.isSample) return;
    const picked = new Map(this.picked.value);
    for (const row of rows) {
      if (isPicked) picked.set(row.position, row);
      else picked.delete(row.position);
    }
    this.picked.value = picked;
  }

  fail = (error: Error): void => {
    this.error.value = error.message;
  };

  #awaiting<Value>(reply: Promise<Value>): Promise<Value> {
    this.#awaited.value = this.#awaited.peek() + 1;
    return reply.finally(() => this.#awaited.value--);
  }

  #seen(): Seen {
    const row = this.cache.rows.peek().get(this.cursor.peek());
    return {
      reportVersion: this.#setup.peek().reportVersion,
      listingVersion: this.cache.version,
      positions: [...new Set([...this.cache.positions, ...this.picked.peek().keys()])],
      shown: this.cache.shown,
      window: this.snapshot.peek().joint?.given ?? null,
      cursor: row && [this.cursor.peek(), row.position],
    };
  }

  async #request(method: Asking, params: object, onReply?: () => void): Promise<void> {
    const { joint } = this.snapshot.peek();
    const snapshot = await this.bridge.request(method, { ...params, seen: this.#seen() });
    const moved = this.snapshot.peek().joint;
    // A reply to an older request must not put back a window that has since been moved.
    const isStale = method !== "around" && String(moved?.given) !== String(joint?.given);
    const { setup } = snapshot;
    const isNewReport = setup && setup.reportVersion !== this.#setup.peek().reportVersion;
    batch(() => {
      if (isNewReport) this.#takeReport(setup);
      // Somebody else may have decided a neighbour.
      if (method === "sync" && snapshot.status.revision !== this.status.revision)
        this.similar.clear();
      if (isStale && !isNewReport) snapshot.joint = moved;
      // An earlier reply has brought this report, and the cursor may have moved on since.
      if (setup && !isNewReport) snapshot.cursor = null;
      this.#show(snapshot);
      onReply?.();
    });
  }

  /** Drops all that came from the last report, or that names its classes. */
  #takeReport(setup: Setup): void {
    this.#setup.value = setup;
    this.cache.reset(-1);
    this.history.forget();
    this.errorsLeft.value = null;
    this.lists.forget();
    if (["target", "code", "pair"].some((key) => key in (this.dialog.peek() ?? {})))
      this.dialog.value = null;
  }

  #show(snapshot: Snapshot): void {
    if (snapshot.listing.version !== this.cache.version) {
      const rowsOf = ({ listing: { query, where, like, total } }: Snapshot) =>
        JSON.stringify([{ ...query, sort: 0, descending: 0 }, where, like, total]);
      const isSameList = rowsOf(snapshot) === rowsOf(this.snapshot.peek());
      if (!isSameList) this.#listedAt = snapshot.status.revision;
      const isResorted = this.cache.version >= 0 && isSameList;
      if (!isResorted || ["chosen", "lasso"].includes(snapshot.listing.query.scope ?? ""))
        this.picked.value = new Map();
      this.cache.reset(snapshot.listing.version);
      this.similar.clear();
      this.exceptions.value = new Set();
      this.cursor.value = 0;
    }
    this.snapshot.value = snapshot;
    this.cache.addVerdicts(snapshot.verdicts);
    this.cache.updateLabels(new Map(snapshot.labels));
    if (snapshot.page) this.cache.addPage(snapshot.page);
    if (snapshot.cursor !== null) this.advanceTo(snapshot.cursor);
  }
}
