/** Requests, replies and events over the anywidget model, which no other file touches. */

import { type Signal, signal } from "@preact/signals";
import type { Events, Methods, Reply, Request } from "./protocol";

export interface Model {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  save_changes(): void;
  send(content: Request): void;
  on(name: string, callback: Listener): void;
  off(name: string, callback: Listener): void;
  widget_manager?: { get_model(id: unknown): Promise<HostModel>; kernel?: Kernel | null };
}

interface HostModel {
  comm: Comm;
  comm_live?: boolean;
}

/** Only the hosts that are built on JupyterLab's services have one. */
interface Kernel {
  connectionStatus: "connected" | "connecting" | "disconnected";
  connectionStatusChanged?: Record<"connect" | "disconnect", (slot: () => void) => void>;
}

interface Comm {
  on_msg(handler: unknown): void;
  send(data: object): void;
}

type Incoming = Reply & { events?: Events };
type Listener = (message: Incoming, buffers?: DataView[]) => void;

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Result<M extends Method> = Methods[M]["result"];

interface Waiting {
  method: Method;
  params: Request["params"];
  resolve(result: never): void;
  reject(error: Error): void;
}

/**
 * `slow`: a request has waited a while, so the kernel is busy, or gone without a word.
 * `offline`: the server cannot be reached, though it may come back. `lost`: the kernel has stopped.
 */
export type Connection = "live" | "slow" | "offline" | "lost";

const PATIENCE_MS = 2500;
const LONGEST_WAIT_MS = 30_000;

export function uniqueId(): string {
  // crypto.randomUUID is missing on plain-HTTP servers.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Puts back the fields that travelled as bytes. A copy of each is aligned for any typed array. */
function resultOf({ result, buffers: names }: Reply, buffers: DataView[]): unknown {
  if (!names) return result;
  const fields = buffers.map(({ buffer, byteOffset, byteLength }, place) => [
    names[place],
    buffer.slice(byteOffset, byteOffset + byteLength),
  ]);
  return { ...(result as object), ...Object.fromEntries(fields) };
}

export class Bridge {
  readonly connection = signal<Connection>("live");
  readonly #model: Model;
  /** Replies reach every view of a model, so each view marks its own requests. */
  readonly #view = uniqueId();
  readonly #waiting = new Map<number, Waiting>();
  readonly #listeners = new Set<(message: Incoming) => void>();
  readonly #cleanups: (() => void)[] = [];
  #lastId = 0;
  #hasHeard = false;
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(model: Model) {
    this.#model = model;
    this.#listen("msg:custom", this.#receive);
    this.#listen("comm_live_update", this.#lose);
    this.#followKernel(model.widget_manager?.kernel);
    this.#followMarimo();
  }

  get isConnected(): boolean {
    return ["live", "slow"].includes(this.connection.value);
  }

  get kind(): string {
    return String(this.#model.get("_kind"));
  }

  /** The summary as HTML if the model has no kernel, as when it comes from a saved notebook. */
  async summaryIfSaved(): Promise<string | undefined> {
    const real = await this.#hostModel().catch(() => {});
    return real?.comm_live === false ? String(this.#model.get("_summary")) : undefined;
  }

  /** A request whose reply goes missing is sent again, so every method must bear repeating. */
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return new Promise((resolve, reject) => this.#send({ method, params, resolve, reject }));
  }

  /** Listens for an event that the kernel sends unasked. Returns the way to stop. */
  on<E extends keyof Events>(
    event: E,
    callback: (data: NonNullable<Events[E]>) => void,
  ): () => void {
    const listener = (message: Incoming) => {
      const data = message.events?.[event];
      if (data) callback(data);
    };
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** A synced trait, both ways. Hosts merge its updates, so only its latest value counts. */
  trait<Value>(name: string): Signal<Value> {
    const model = this.#model;
    const current = signal(model.get(name) as Value);
    this.#listen(`change:${name}`, () => {
      current.value = model.get(name) as Value;
    });
    const stop = current.subscribe((value) => {
      if (JSON.stringify(value) === JSON.stringify(model.get(name))) return;
      model.set(name, value);
      model.save_changes();
    });
    this.#cleanups.push(stop);
    return current;
  }

  close(): void {
    clearTimeout(this.#watchdog);
    for (const cleanup of this.#cleanups) cleanup();
  }

  #listen(event: string, callback: Listener): void {
    this.#model.on(event, callback);
    this.#cleanups.push(() => this.#model.off(event, callback));
  }

  /** With the server gone, sending raises nothing: the host queues the message for its return. */
  #followKernel(kernel?: Kernel | null): void {
    const changed = kernel?.connectionStatusChanged;
    if (!changed) return;
    const follow = () => this.#setReachable(kernel.connectionStatus === "connected");
    changed.connect(follow);
    this.#cleanups.push(() => changed.disconnect(follow));
  }

  /** marimo tells a widget nothing of its connection, but marks its own page. */
  #followMarimo(): void {
    const app = globalThis.document?.querySelector<HTMLElement>("#App[data-connection-state]");
    if (!app) return;
    const follow = () => this.#setReachable(app.dataset.connectionState === "OPEN");
    const observer = new MutationObserver(follow);
    observer.observe(app, { attributeFilter: ["data-connection-state"] });
    this.#cleanups.push(() => observer.disconnect());
  }

  #setReachable(isReachable: boolean): void {
    if (this.connection.value === "lost") return;
    this.connection.value = isReachable ? "live" : "offline";
    this.#watch(PATIENCE_MS);
  }

  #send(request: Waiting): void {
    const id = ++this.#lastId;
    const after = this.#waiting.size ? id - 1 : 0;
    this.#waiting.set(id, request);
    if (this.#watchdog === undefined) this.#watch(PATIENCE_MS);
    try {
      const { method, params } = request;
      this.#model.send({ view: this.#view, id, after, method, params });
    } catch {
      this.#lose();
    }
  }

  #receive = (message: Incoming, buffers: DataView[] = []): void => {
    for (const listener of this.#listeners) listener(message);
    if (message.view !== this.#view || message.id === undefined) return;
    this.#hasHeard = true;
    this.connection.value = "live";
    const request = this.#waiting.get(message.id);
    if (!request) return;
    if (message.isEarly || this.#waiting.has(message.id - 1)) this.#resendAll();
    else {
      this.#waiting.delete(message.id);
      if (message.error === undefined) request.resolve(resultOf(message, buffers) as never);
      else request.reject(new Error(message.error));
    }
    this.#watch(PATIENCE_MS);
  };

  /** A request or its reply was dropped or held up. Starting again from it keeps the order. */
  #resendAll(): void {
    const requests = [...this.#waiting.values()];
    this.#waiting.clear();
    for (const request of requests) if (request.method !== "ping") this.#send(request);
  }

  #watch(delay: number): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
    if (this.#waiting.size === 0) return;
    this.#watchdog = setTimeout(async () => {
      if (!this.isConnected) return;
      this.connection.value = "slow";
      this.#watch(Math.min(2 * delay, LONGEST_WAIT_MS));
      if (!this.#hasHeard) await this.#reattach();
      this.request("ping", {});
    }, delay);
  }

  /**
   * A model that misses anywidget's two-second start-up deadline sends but never receives. Handing
   * its messages to the base class's handler mends that, and is harmless to a sound model.
   */
  async #reattach(): Promise<void> {
    try {
      const real = await this.#hostModel();
      const base = Object.getPrototypeOf(Object.getPrototypeOf(real));
      real?.comm.on_msg(base._handle_comm_msg.bind(real));
      real?.comm.send({ method: "request_state" });
    } catch {
      // This is private API. Where it is missing, the view's advice to reload still stands.
    }
  }

  async #hostModel(): Promise<HostModel | undefined> {
    return this.#model.widget_manager?.get_model(this.#model.get("_comm_id"));
  }

  #lose = (): void => {
    this.connection.value = "lost";
  };
}
