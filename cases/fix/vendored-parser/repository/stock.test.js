import assert from "node:assert/strict";
import { test } from "node:test";
import { readStock } from "./stock.js";

test("reads a plain file", () => {
  assert.deepEqual(readStock("sku,count\nA-1,4"), [{ sku: "A-1", count: 4 }]);
});

test("refuses a count that is no number", () => {
  assert.throws(() => readStock("sku,count\nA-1,four"), /Bad row for A-1/);
});
