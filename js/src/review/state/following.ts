/** All that a view fetches unasked, to stay ahead of the reviewer and level with the kernel. */

import { computed, effect } from "@preact/signals";
import type { ErrorsLeft } from "../../protocol";
import { isPageDrawn } from "../actions/page";
import type { Session } from "./session";

/** Any message makes the host redraw its kernel status, so the rows get to paint first. */
const PAINT_MS = 90;
const AHEAD_DELAY_MS = 400;
const PAUSE_MS = 700;
/** For a reviewer who never pauses. */
const RECOUNT_MS = 4000;
/** A key that decides a page of pictures sooner than this was meant for the page before. */
const GLANCE_MS = 1000;
const SIMILAR_AHEAD = 4;

type Stop = () => void;

function after(delay: number, action: () => unknown): Stop {
  const timer = setTimeout(action, delay);
  return () => clearTimeout(timer);
}

export class Follower {
  readonly #session: Session;
  readonly #version = computed(() => this.#session.listing.version);
  readonly #revision = computed(() => this.#session.status.revision);
  readonly #isPageDrawn = computed(
    () => this.#session.showsGallery.value && isPageDrawn(this.#session),
  );
  #countedAt = { time: Date.now(), revision: 0 };
  #sorted = { version: -1, revision: -1 };
  #stopLookingAhead?: Stop;

  constructor(session: Session) {
    this.#session = session;
  }

  start(): Stop {
    const session = this.#session;
    const { cache, history, outbox } = session;
    const stops = [
      session.bridge.on("changed", () => session.sync()),
      effect(() => {
        if (outbox.items.value.length === 0) history.reconcile(session.status.next);
      }),
      effect(() => {
        cache.rows.value;
        cache.markShown(session.pageStart.value, session.setup.pageSize);
      }),
      effect(() => {
        if (session.listing.isBehind) this.#lookAhead();
      }),
      effect(() => this.#loadRows()),
      effect(() => this.#loadErrorsLeft()),
      effect(() => this.#loadCompanions()),
      effect(() => this.#allowGlance()),
      effect(() => this.#keepSorted()),
      effect(() => this.#showAwaitedList()),
    ];
    session.sync();
    return () => {
      for (const stop of stops) stop();
      this.#stopLookingAhead?.();
      session.pictures.stop();
      session.similar.want([]);
      session.lists.forget();
    };
  }

  #loadRows(): Stop | undefined {
    const { cache, fail, pageStart, setup, snapshot } = this.#session;
    const start = pageStart.value;
    this.#version.value;
    if (snapshot.peek().listing.total === 0) return;
    cache.load(start, setup.pageSize, false).catch(fail);
    this.#lookAhead();
    return after(PAINT_MS, () => cache.load(start, setup.pageSize, true).catch(fail));
  }

  /** Calls that come while it waits are served by the one request, so fast work cannot delay it. */
  #lookAhead(): void {
    const session = this.#session;
    this.#stopLookingAhead ??= after(AHEAD_DELAY_MS, () => {
      this.#stopLookingAhead = undefined;
      session.cache.loadAhead(session.setup.pageSize).catch(session.fail);
    });
  }

  /** The pictures and the similar rows, for the cursor and for what comes after it. */
  #loadCompanions(): Stop {
    const session = this.#session;
    const { cache, cursor, fail, setup, similar } = session;
    const offsets = Array.from({ length: 2 * setup.pageSize }, (_, i) => cursor.value + i);
    const coming = offsets.flatMap((offset) => cache.rows.value.get(offset)?.position ?? []);
    if (setup.hasPictures) session.pictures.load(coming.slice(1)).catch(fail);
    const isShown = session.asideTab.value === "similar" && !session.showsGallery.value;
    const wanted = isShown && session.findsSimilar ? coming.slice(0, SIMILAR_AHEAD) : [];
    similar.values.value;
    return after(PAINT_MS, () => similar.want(wanted).catch(fail));
  }

  #allowGlance(): Stop | undefined {
    const { pageStart, seenPage } = this.#session;
    const start = pageStart.value;
    if (!this.#isPageDrawn.value) return;
    return after(GLANCE_MS, () => {
      seenPage.value = start;
    });
  }

  #showAwaitedList(): void {
    const session = this.#session;
    const name = session.lists.awaited.value;
    const found = name && session.lists.counted.value.get(name);
    if (!found) return;
    session.lists.awaited.value = null;
    if (found.problem) session.error.value = found.problem;
    else {
      session.asideTab.value = "similar";
      session.ask("select", { scope: name });
    }
  }

  /** A list that is sorted by decision is sorted again when the reviewer pauses. */
  #keepSorted(): Stop | undefined {
    const session = this.#session;
    const [version, revision] = [this.#version.value, this.#revision.value];
    if (this.#sorted.version !== version) this.#sorted = { version, revision };
    const isStale = this.#sorted.revision !== revision && session.query.sort === "decision";
    const row = session.current?.position;
    if (!isStale || row === undefined || session.hasUnsaved || session.dialog.value) return;
    return after(PAUSE_MS, () => session.ask("sort_again", { row }));
  }

  #loadErrorsLeft(): Stop {
    const session = this.#session;
    const isWorking = this.#revision.value > this.#countedAt.revision;
    const isOverdue = isWorking && Date.now() - this.#countedAt.time > RECOUNT_MS;
    this.#version.value;
    session.setup;
    const load = () => session.bridge.request("errors_left", {}).then(show, session.fail);
    let stop: Stop | undefined = after(isOverdue ? PAINT_MS : PAUSE_MS, load);
    const show = (errorsLeft: ErrorsLeft) => {
      session.errorsLeft.value = errorsLeft;
      this.#countedAt = { time: Date.now(), revision: session.status.revision };
      if (errorsLeft.isBehind) this.#lookAhead();
      if (errorsLeft.isLearning && stop) stop = after(PAUSE_MS, load);
    };
    return () => {
      stop?.();
      stop = undefined;
    };
  }
}
