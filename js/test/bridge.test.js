import assert from "node:assert/strict";
import { test } from "node:test";
import { Bridge } from "../src/bridge";

/** A bridge on a model that records what is sent, with the clock stopped. */
function connect(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const [sent, handlers] = [[], {}];
  const model = {
    send: (request) => sent.push(request),
    on: (name, handler) => Object.assign(handlers, { [name]: handler }),
  };
  return {
    model,
    bridge: new Bridge(model),
    /** The "id,after,method" of each request since the last look. */
    taken: () =>
      sent
        .splice(0)
        .map(({ id, after, method }) => [id, after, method])
        .join(" "),
    replier() {
      const [{ view }] = sent;
      return (id, reply) => handlers["msg:custom"]({ view, id, ...reply });
    },
    async wait(milliseconds) {
      context.mock.timers.tick(milliseconds);
      await new Promise(setImmediate);
    },
  };
}

test("a request names the one before it only while that one waits", async (context) => {
  const { bridge, taken, replier } = connect(context);
  const [first, second] = [bridge.request("a", {}), bridge.request("b", {})];
  const reply = replier();
  reply(1, { view: "another view", result: "theirs" });
  reply(1, { result: "ours" });
  reply(2, { error: "no such row" });
  bridge.request("c", {});
  assert.equal(await first, "ours");
  await assert.rejects(second, /no such row/);
  assert.equal(taken(), "1,0,a 2,1,b 3,0,c");
});

for (const [gap, answer] of [
  ["request", { isEarly: true }],
  ["reply", { result: "too soon" }],
]) {
  test(`after a lost ${gap} all that wait are sent again in order`, async (context) => {
    const { bridge, taken, replier } = connect(context);
    const results = Promise.all([bridge.request("a", {}), bridge.request("b", {})]);
    const reply = replier();
    taken();
    reply(2, answer);
    assert.equal(taken(), "3,0,a 4,3,b");
    reply(1, { result: "too late" });
    reply(3, { result: "A" });
    reply(4, { result: "B" });
    assert.deepEqual(await results, ["A", "B"]);
  });
}

test("silence brings ever rarer pings, and a ping's reply brings a repeat", async (context) => {
  const { bridge, taken, replier, wait } = connect(context);
  bridge.request("a", {});
  const reply = replier();
  await wait(2500);
  assert.equal(bridge.connection.value, "slow");
  await wait(4999);
  assert.equal(taken(), "1,0,a 2,1,ping");
  await wait(1);
  reply(2, { result: null });
  assert.equal(taken(), "3,2,ping 4,0,a");
  reply(4, { result: null });
  await wait(60_000);
  assert.deepEqual([bridge.connection.value, taken()], ["live", ""]);
});

test("a send that throws means that the kernel is lost", (context) => {
  const { bridge, model } = connect(context);
  model.send = () => assert.fail("Cannot send");
  bridge.request("a", {});
  assert.deepEqual([bridge.connection.value, bridge.isConnected], ["lost", false]);
});
