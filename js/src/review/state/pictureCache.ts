/** The rows' pictures: those on screen first, and then those that come next. */

import { signal } from "@preact/signals";
import type { Bridge } from "../../bridge";
import type { Picture, PictureSize } from "../../protocol";
import { Prefetch } from "./prefetch";

type Key = `${PictureSize} ${number}`;

const ITEMS_AHEAD = 3;
const POLL_MS = 100;

export class PictureCache {
  readonly #bridge: Bridge;
  readonly #onScreen = signal<Key[]>([]);
  readonly #fetched = new Prefetch<Key, Picture>(async (keys) => {
    const wanted = keys.map((key) => key.split(" "));
    const ready = await this.#bridge.request("pictures", {
      wanted: wanted.map(([size, position]) => [Number(position), size as PictureSize]),
    });
    return ready.map(([position, size, picture]) => [`${size} ${position}`, picture]);
  }, 300);

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** The tile stands in for the item until that comes. */
  at(position: number, size: PictureSize): Picture | undefined {
    const values = this.#fetched.values.value;
    return values.get(`${size} ${position}`) ?? values.get(`tile ${position}`);
  }

  /** Returns the way to say that it has left the screen. */
  show(position: number, size: PictureSize): () => void {
    const key: Key = `${size} ${position}`;
    this.#onScreen.value = [...this.#onScreen.peek(), key];
    return () => {
      const keys = [...this.#onScreen.peek()];
      keys.splice(keys.indexOf(key), 1);
      this.#onScreen.value = keys;
    };
  }

  /** `ahead` are the positions of the rows after the current one. */
  load(ahead: number[]): Promise<void> {
    const onScreen = this.#onScreen.value;
    const shown = onScreen.filter((key) => key.startsWith("item"));
    const next = ahead.slice(0, shown.length ? ITEMS_AHEAD : 0).map((at): Key => `item ${at}`);
    const keys = [...shown, ...next, ...onScreen, ...ahead.map((at): Key => `tile ${at}`)];
    const tileOf = (key: Key) => this.#fetched.values.value.get(key.replace("item", "tile") as Key);
    return this.#fetched.want([...new Set(keys)].filter((key) => !tileOf(key)?.isWhole));
  }

  stop(): void {
    this.#fetched.want([]);
  }

  /** The URL of the picture at full size, or "" where it does not open or is no longer wanted. */
  async original(position: number, wanted: AbortSignal): Promise<string> {
    for (let url = ""; !wanted.aborted; ) {
      const part = await this.#bridge.request("original", { position, start: url.length });
      if (!part) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      url += part?.text ?? "";
      if (url.length === part?.length) return url;
    }
    return "";
  }
}
