import { parseRows } from "./vendor/rows.js";

export function readStock(text) {
  const plain = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n").replace(/\n+$/, "");
  return parseRows(plain).map(({ sku, count }) => {
    if (!sku || !/^\d+$/.test(count)) {
      throw new Error(`Bad row for ${sku}`);
    }
    return { sku, count: Number(count) };
  });
}
