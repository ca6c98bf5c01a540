import assert from "node:assert/strict";
import { test } from "node:test";
import { add, load, save, size } from "./basket.js";

function storageWith(text) {
  const stored = new Map([["basket", text]]);
  return {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, String(value)),
    removeItem: (key) => stored.delete(key),
  };
}

test("a saved basket comes back", () => {
  const storage = storageWith(null);
  const basket = load(storage);
  for (const product of ["honey", "tea", "honey"]) {
    add(basket, product);
  }
  save(basket, storage);
  assert.deepEqual(load(storage), basket);
});

for (const text of ["{}", "null", '{"tea":']) {
  test(`${text} in the storage is an empty basket`, () => {
    assert.equal(size(load(storageWith(text))), 0);
  });
}
