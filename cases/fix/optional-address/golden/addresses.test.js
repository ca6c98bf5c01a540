import assert from "node:assert/strict";
import { test } from "node:test";
import { label } from "./label.js";

const firm = { company: "Harbour Cafe", street: "1 Quay Street", town: "Bristol" };
const home = { company: null, street: "5 Elm Row", town: "Bath" };

test("no shipping address", () => {
  assert.equal(label({ billing: firm, shipping: null }), "Harbour Cafe\n1 Quay Street\nBRISTOL");
});

test("the two addresses are never mixed", () => {
  assert.equal(label({ billing: firm, shipping: home }), "5 Elm Row\nBATH");
});
