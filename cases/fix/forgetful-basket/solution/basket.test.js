import assert from "node:assert/strict";
import { test } from "node:test";
import { add, load, size } from "./basket.js";

test("counts what is added", () => {
  const basket = new Map();
  add(basket, "tea");
  add(basket, "tea");
  assert.equal(size(basket), 2);
});

test("starts empty where the stored text is invalid", () => {
  assert.equal(size(load({ getItem: () => "{" })), 0);
});
