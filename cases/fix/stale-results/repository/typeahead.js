/** Returns the handler for typed text. `show` gets `{ items }` or `{ error }`. */
export function createTypeahead(lookUp, show) {
  return async function onType(text) {
    if (!text) {
      show({ items: [] });
      return;
    }
    try {
      show({ items: await lookUp(text) });
    } catch (error) {
      show({ error: error.message });
    }
  };
}
