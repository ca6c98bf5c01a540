import assert from "node:assert/strict";
import { test } from "node:test";
import { add, size } from "./basket.js";

test("counts what is added", () => {
  const basket = new Map();
  add(basket, "tea");
  add(basket, "tea");
  assert.equal(size(basket), 2);
});
