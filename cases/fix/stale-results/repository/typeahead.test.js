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
