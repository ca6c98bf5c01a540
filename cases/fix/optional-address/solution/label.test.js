import assert from "node:assert/strict";
import { test } from "node:test";
import { label } from "./label.js";

const office = { company: "Mill Bakery", street: "2 Mill Lane", town: "Leeds" };
const depot = { company: "Mill Depot", street: "9 Dock Road", town: "Hull" };

test("uses the shipping address", () => {
  assert.equal(label({ billing: office, shipping: depot }), "Mill Depot\n9 Dock Road\nHULL");
});

test("falls back on the billing address, without a missing company", () => {
  assert.equal(label({ billing: { ...office, company: null }, shipping: null }), "2 Mill Lane\nLEEDS");
});
