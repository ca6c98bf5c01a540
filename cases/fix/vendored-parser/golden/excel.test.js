import assert from "node:assert/strict";
import { test } from "node:test";
import { readStock } from "./stock.js";

test("reads the columns in any order", () => {
  assert.deepEqual(readStock("\uFEFFcount,sku\r\n12,B-7\r\n0,C-2\r\n"), [
    { sku: "B-7", count: 12 },
    { sku: "C-2", count: 0 },
  ]);
});

test("reads a file with no rows", () => {
  assert.deepEqual(readStock("\uFEFFsku,count\r\n"), []);
});

test("still refuses a bad row", () => {
  assert.throws(() => readStock("\uFEFFsku,count\r\nB-7,-3\r\n"), /Bad row for B-7/);
});
