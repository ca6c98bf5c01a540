import assert from "node:assert/strict";
import { test } from "node:test";
import { createTypeahead } from "./typeahead.js";

const settled = () => new Promise(setImmediate);

/** Types the texts, then answers the look-ups from the last to the first. */
async function shownAfter(texts, answers) {
  const shown = [];
  const pending = [];
  const onType = createTypeahead(
    () => new Promise((resolve, reject) => pending.push({ resolve, reject })),
    (view) => shown.push(view),
  );
  for (const text of texts) {
    onType(text);
    await settled();
  }
  for (const [at, { resolve, reject }] of [...pending.entries()].reverse()) {
    (answers[at] instanceof Error ? reject : resolve)(answers[at]);
    await settled();
  }
  return shown;
}

test("a late answer is dropped", async () => {
  assert.deepEqual(await shownAfter(["p", "pe"], [["plum"], ["pear"]]), [{ items: ["pear"] }]);
});

test("a late error is dropped", async () => {
  assert.deepEqual(await shownAfter(["p", "pe"], [new Error("slow"), ["pear"]]), [{ items: ["pear"] }]);
});

test("an emptied field stays empty", async () => {
  assert.deepEqual(await shownAfter(["p", ""], [["plum"]]), [{ items: [] }]);
});

test("the latest error is shown", async () => {
  assert.deepEqual(await shownAfter(["p", "pe"], [["plum"], new Error("down")]), [{ error: "down" }]);
});
