import assert from "node:assert/strict";
import { test } from "node:test";
import { abbreviate } from "../src/abbreviate";
import { matches } from "../src/ui/behaviour/matching";

test("names that share a start, an end or both are still told apart", () => {
  const rooms = ["Kitchen", "Garden"];
  const families = [
    rooms.flatMap((room) => [1, 10, 11].map((n) => `Home > ${room} > item ${n}`)),
    ["declined_card_payment", "declined_cash_withdrawal", "pending_card_payment"],
    [..."abc"].map((letter) => `the very same start ${letter} and the very same end`),
  ];
  for (const names of families) {
    const cuts = abbreviate(names, 16);
    assert.equal(new Set(cuts).size, names.length, String(cuts));
    assert.ok(cuts.every((cut) => cut.length <= 16));
  }
});

test("a name that fits is whole, and one with a start of its own keeps that", () => {
  assert.deepEqual(abbreviate(["cat", "Chinstrap penguin"], 10), ["cat", "Chinstrap…"]);
});

test("a whole word matches better than part of one", () => {
  const names = ["audio > item 152", "audio > item 520", "audio > item 52", "video > item 52"];
  assert.deepEqual(matches(names, "audio 52", []), [2, 1, 0]);
  assert.deepEqual(matches(["card_arrival", "card"], "card", []), [1, 0]);
  assert.deepEqual(matches(["a", "b", "c"], "", [2]), [2, 0, 1]);
});
