/** @typedef {{ company: string | null, street: string, town: string }} Address */
/** @typedef {{ billing: Address, shipping: Address | null }} Order */

/** @param {Order} order */
export function label(order) {
  const { company, street, town } = order.shipping ?? order.billing;
  return [company, street, town.toUpperCase()].filter(Boolean).join("\n");
}
