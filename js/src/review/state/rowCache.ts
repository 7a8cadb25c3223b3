/** The rows around the cursor, fetched ahead so that the next one never waits for the kernel. */

import { batch, signal } from "@preact/signals";
import type { Bridge } from "../../bridge";
import type { Detail, Page, Row, Verdict, Verdicts } from "../../protocol";

const PAGES_AHEAD = 3;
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
  #asked = new Map<string, Promise<void>>();

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  get positions(): number[] {
    return [...this.rows.peek().values()].map((row) => row.position);
  }

  /** The least offset at which one of these positions is loaded. */
  firstOffset(positions: ReadonlyMap<number, unknown>): number | undefined {
    const found = [...this.rows.peek()].filter(([, row]) => positions.has(row.position));
    return found.length ? Math.min(...found.map(([offset]) => offset)) : undefined;
  }

  reset(version: number): void {
    this.version = version;
    this.#asked = new Map();
    this.rows.value = new Map();
    this.verdicts.value = new Map();
    this.notes.value = new Map();
    this.details.value = new Map();
  }

  addPage(page: Page): void {
    if (page.version !== this.version) return;
    const added = page.rows.map((row, index) => [page.start + index, row] as const);
    batch(() => {
      this.rows.value = new Map([...this.rows.peek(), ...added]);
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

  /** Makes sure of one page, and of its details if asked. */
  async load(start: number, size: number, withDetails: boolean): Promise<void> {
    if (!this.rows.peek().has(start)) {
      await this.#once(`page ${start}`, async () => {
        this.addPage(await this.#bridge.request("page", { offset: start }));
      });
    }
    if (withDetails) await this.#once(`details ${start}`, () => this.#loadDetails(start, size));
  }

  async loadAhead(start: number, size: number, total: number): Promise<void> {
    this.#keepOnly(start - PAGES_KEPT * size, start + PAGES_KEPT * size);
    for (let ahead = 1; ahead <= PAGES_AHEAD && start + ahead * size < total; ahead++) {
      await this.load(start + ahead * size, size, ahead === 1);
    }
  }

  async #loadDetails(start: number, size: number): Promise<void> {
    const { version } = this;
    const positions = Array.from({ length: size }, (_, i) => this.rows.peek().get(start + i))
      .flatMap((row) => row?.position ?? [])
      .filter((position) => !this.details.peek().has(position));
    if (positions.length === 0) return;
    const reply = await this.#bridge.request("details", { positions });
    if (reply.version !== version || version !== this.version) return;
    const added = reply.details.map((detail) => [detail.position, detail] as const);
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

  #keepOnly(from: number, to: number): void {
    const near = [...this.rows.peek()].filter(([offset]) => offset >= from && offset < to);
    if (near.length === this.rows.peek().size) return;
    const kept = new Set(near.map(([, row]) => row.position));
    batch(() => {
      this.rows.value = new Map(near);
      this.details.value = new Map([...this.details.peek()].filter(([at]) => kept.has(at)));
    });
  }
}
