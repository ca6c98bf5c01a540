import { parseRows } from "./vendor/rows.js";

export function readStock(text) {
  return parseRows(text).map(({ sku, count }) => {
    if (!sku || !/^\d+$/.test(count)) {
      throw new Error(`Bad row for ${sku}`);
    }
    return { sku, count: Number(count) };
  });
}
