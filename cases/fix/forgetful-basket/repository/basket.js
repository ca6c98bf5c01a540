export function add(basket, product) {
  basket.set(product, (basket.get(product) ?? 0) + 1);
}

export function size(basket) {
  return [...basket.values()].reduce((sum, count) => sum + count, 0);
}

export function save(basket, storage) {
  storage.setItem("basket", JSON.stringify(basket));
}

export function load(storage) {
  return new Map(Object.entries(JSON.parse(storage.getItem("basket") ?? "{}")));
}
