export function add(basket, product) {
  basket.set(product, (basket.get(product) ?? 0) + 1);
}

export function size(basket) {
  return [...basket.values()].reduce((sum, count) => sum + count, 0);
}

export function save(basket, storage) {
  storage.setItem("basket", JSON.stringify(Object.fromEntries(basket)));
}

export function load(storage) {
  try {
    return new Map(Object.entries(JSON.parse(storage.getItem("basket") ?? "{}")));
  } catch {
    return new Map();
  }
}
