/** @typedef {{ company: string | null, street: string, town: string }} Address */
/** @typedef {{ billing: Address, shipping: Address | null }} Order */

/** @param {Order} order */
export function label(order) {
  const { company, street, town } = order.shipping;
  return [company, street, town.toUpperCase()].join("\n");
}
