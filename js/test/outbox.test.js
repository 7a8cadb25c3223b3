import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../src/review/state/outbox";

function open() {
  const sent = [];
  const outbox = new Outbox(
    (_method, { uid }, save) =>
      new Promise((_resolve, reject) => {
        const fail = (message) => {
          reject(new Error(message));
          return new Promise(setImmediate);
        };
        sent.push({ uid, save, fail });
      }),
  );
  const add = (...verdicts) =>
    outbox.add({ method: "decide", params: {}, verdicts: new Map(verdicts) });
  return { outbox, sent, add };
}

test("a row shows its newest unsaved verdict, which an undo can make none", () => {
  const { outbox, sent, add } = open();
  add([7, "kept"], [8, "kept"]);
  add([7, null]);
  assert.deepEqual([outbox.pending(7), outbox.pending(8)], [null, "kept"]);
  sent[0].save();
  assert.deepEqual([outbox.pending(7), outbox.pending(8)], [null, undefined]);
});

test("only what failed is tried again, in order and under the same uids", async () => {
  const { outbox, sent, add } = open();
  const uids = [add([1, "a"]), add([2, "b"]), add([3, "c"])];
  await sent[2].fail("disk full");
  await sent[0].fail("file moved");
  assert.deepEqual([outbox.error, outbox.pending(1)], ["file moved", "a"]);
  outbox.retry();
  assert.equal(outbox.error, undefined);
  assert.equal(new Set(uids).size, 3);
  assert.deepEqual(
    sent.map(({ uid }) => uid),
    [...uids, uids[0], uids[2]],
  );
  for (const place of [1, 3, 4]) sent[place].save();
  assert.deepEqual(outbox.items.value, []);
});

test("discarding spares what is still on its way", async () => {
  const { outbox, sent, add } = open();
  add([1, "a"]);
  add([2, "b"]);
  await sent[0].fail("disk full");
  outbox.discard();
  assert.deepEqual([outbox.pending(1), outbox.pending(2)], [undefined, "b"]);
});

test("an action with no verdicts is unforeseen until it is saved", () => {
  const { outbox, sent, add } = open();
  add([1, "a"]);
  outbox.add({ method: "step", params: { kind: "undo" } });
  assert.equal(outbox.isUnforeseen, true);
  sent[1].save();
  assert.equal(outbox.isUnforeseen, false);
});
