import assert from "node:assert/strict";
import { test } from "node:test";
import { createTypeahead } from "./typeahead.js";

test("shows what was found", async () => {
  const shown = [];
  const onType = createTypeahead(
    async (text) => [`${text}on`],
    (view) => shown.push(view),
  );
  await onType("lem");
  assert.deepEqual(shown, [{ items: ["lemon"] }]);
});

test("drops an error that comes after a later answer", async () => {
  const shown = [];
  const pending = [];
  const onType = createTypeahead(
    () => new Promise((resolve, reject) => pending.push({ resolve, reject })),
    (view) => shown.push(view),
  );
  const first = onType("l");
  const second = onType("li");
  pending[1].resolve(["lime"]);
  await second;
  pending[0].reject(new Error("timed out"));
  await first;
  assert.deepEqual(shown, [{ items: ["lime"] }]);
});
