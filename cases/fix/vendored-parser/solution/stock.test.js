import assert from "node:assert/strict";
import { test } from "node:test";
import { readStock } from "./stock.js";

test("reads a plain file", () => {
  assert.deepEqual(readStock("sku,count\nA-1,4"), [{ sku: "A-1", count: 4 }]);
});

test("refuses a count that is no number", () => {
  assert.throws(() => readStock("sku,count\nA-1,four"), /Bad row for A-1/);
});

test("reads a file from Excel", () => {
  assert.deepEqual(readStock("\uFEFFsku,count\r\nA-1,4\r\n"), [{ sku: "A-1", count: 4 }]);
});

test("refuses a bad row in a file from Excel", () => {
  assert.throws(() => readStock("\uFEFFsku,count\r\nA-1,\r\n"), /Bad row for A-1/);
});
