/** The rows around the cursor, fetched ahead so that the next one never waits for the kernel. */

import { batch, signal } from "@preact/signals";
import type { Bridge } from "../../bridge";
import type { Detail, Label, Page, Row, Seen, Verdict, Verdicts } from "../../protocol";
import { isSame } from "../actions/outcome";

const PAGES_KEPT = 5;

export class RowCache {
  /** Of the listing that these rows come from. */
  version = -1;
  /** By offset in the listing. */
  readonly rows = signal(new Map<number, Row>());
  /** These three by position in the data. */
  readonly verdicts = signal(new Map<number, Verdict | null>());
  readonly notes = signal(new Map<number, string>());
  readonly details = signal(new Map<number, Detail>());
  readonly #bridge: Bridge;
  readonly #seen: () => Seen;
  #asked = new Map<string, Promise<void>>();
  /** The positions on each page that has been on screen, by its offset. The others may change. */
  #shown = new Map<number, number[]>();
  #onScreen = 0;

  constructor(bridge: Bridge, seen: () => Seen) {
    this.#bridge = bridge;
    this.#seen = seen;
  }

  get shown(): Seen["shown"] {
    return [...this.#shown];
  }

  /** Fixes the rows of a page, if they are here. */
  markShown(start: number, size: number): void {
    const positions = this.#positionsOf(start, size);
    this.#onScreen = start;
    if (positions.length) this.#shown.set(start, positions);
  }

  /** Of the rows whose decisions may show: those listed, and the copies beside them. */
  get positions(): number[] {
    const copies = [...this.details.peek().values()].flatMap(({ copies }) => copies?.others ?? []);
    const inData = copies.filter((copy) => copy.trainingLabel === undefined);
    return [...new Set([...this.rows.peek().values(), ...inData].map((row) => row.position))];
  }

  /** The least offset at which one of these positions is loaded. */
  firstOffset(positions: ReadonlyMap<number, unknown>): number | undefined {
    const found = [...this.rows.peek()].filter(([, row]) => positions.has(row.position));
    return found.length ? Math.min(...found.map(([offset]) => offset)) : undefined;
  }

  reset(version: number): void {
    this.version = version;
    this.#asked = new Map();
    this.#shown = new Map();
    this.rows.value = new Map();
    this.verdicts.value = new Map();
    this.notes.value = new Map();
    this.details.value = new Map();
  }

  addPage(page: Page): void {
    if (page.version !== this.version) return;
    const added = page.rows.map((row, index) => [page.start + index, row] as const);
    batch(() => {
      this.rows.value = new Map([...this.rows.peek(), ...added, ...this.#shownRows()]);
      this.addVerdicts(page.verdicts);
    });
  }

  addVerdicts(verdicts: Verdicts): void {
    const [decided, notes] = [new Map(this.verdicts.peek()), new Map(this.notes.peek())];
    for (const [position, verdict, note] of verdicts) {
      decided.set(position, verdict);
      notes.set(position, note);
    }
    batch(() => {
      this.verdicts.value = decided;
      this.notes.value = notes;
    });
  }

  /** A bulk decision, or its undo, can change the label that an undecided row is judged by. */
  updateLabels(labels: Map<number, Label>): void {
    const changed = [...this.rows.peek()].flatMap(([offset, row]) => {
      const given = labels.get(row.position) ?? row.given;
      return isSame(given, row.given) ? [] : [[offset, { ...row, given }] as const];
    });
    if (changed.length) this.rows.value = new Map([...this.rows.peek(), ...changed]);
  }

  /** Makes sure of one page, and of its details if asked. */
  async load(start: number, size: number, withDetails: boolean): Promise<void> {
    if (!this.rows.peek().has(start)) {
      await this.#once(`page ${start}`, async () => {
        this.addPage(await this.#bridge.request("page", { seen: this.#seen(), offset: start }));
      });
    }
    if (withDetails) await this.#once(`details ${start}`, () => this.#loadDetails(start, size));
  }

  /** Replaces the rows that have not been on screen with those that now come after the current page. */
  async loadAhead(size: number): Promise<void> {
    const [seen, start, offset] = [this.#seen(), this.#onScreen, this.#onScreen + size];
    const page = await this.#bridge.request("ahead", { seen, offset });
    if (page.version !== this.version) return;
    // The kernel has reordered without knowing of a page that was turned meanwhile.
    const isOvertaken = this.#onScreen !== start || String(this.shown) !== String(seen.shown);
    const before = new Map([...this.rows.peek().values()].map((row) => [row.position, row]));
    for (const at of this.#shown.keys()) {
      if (isOvertaken || Math.abs(at - start) <= PAGES_KEPT * size) continue;
      this.#shown.delete(at);
    }
    batch(() => {
      this.rows.value = new Map(this.#shownRows());
      if (!isOvertaken) this.addPage(page);
      this.#dropStaleDetails(before);
    });
    if (isOvertaken) return this.loadAhead(size);
    await this.#once(`details ${offset}`, () => this.#loadDetails(offset, size));
  }

  #positionsOf(start: number, size: number): number[] {
    const rows = Array.from({ length: size }, (_, i) => this.rows.peek().get(start + i));
    return rows.flatMap((row) => row?.position ?? []);
  }

  #shownRows(): [number, Row][] {
    const isShown = (offset: number) =>
      this.shown.some(([start, { length }]) => offset >= start && offset < start + length);
    return [...this.rows.peek()].filter(([offset]) => isShown(offset));
  }

  /** A row's details argue for its suggestion. */
  #dropStaleDetails(before: Map<number, Row>): void {
    const suggested = (row?: Row) => String(row?.opinion?.suggested);
    const fresh = [...this.rows.peek().values()].flatMap((row) => {
      const detail = this.details.peek().get(row.position);
      return detail && suggested(row) === suggested(before.get(row.position)) ? [detail] : [];
    });
    this.details.value = new Map(fresh.map((detail) => [detail.position, detail]));
  }

  async #loadDetails(start: number, size: number): Promise<void> {
    const { version } = this;
    const positions = this.#positionsOf(start, size).filter((at) => !this.details.peek().has(at));
    if (positions.length === 0) return;
    const reply = await this.#bridge.request("details", { positions });
    if (reply.version !== version || version !== this.version) return;
    const added = reply.details.map((detail) => [detail.position, detail] as const);
    this.addVerdicts(reply.verdicts);
    this.details.value = new Map([...this.details.peek(), ...added]);
    // A message holds only so many large items.
    await this.#loadDetails(start, size);
  }

  /** A second call joins the task that is under way. */
  #once(key: string, task: () => Promise<void>): Promise<void> {
    const asked = this.#asked;
    const promise = asked.get(key) ?? task().finally(() => asked.delete(key));
    asked.set(key, promise);
    return promise;
  }
}
