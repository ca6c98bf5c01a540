/** Returns the handler for typed text. `show` gets `{ items }` or `{ error }`. */
export function createTypeahead(lookUp, show) {
  let latest = 0;
  return async function onType(text) {
    const turn = ++latest;
    if (!text) {
      show({ items: [] });
      return;
    }
    let view;
    try {
      view = { items: await lookUp(text) };
    } catch (error) {
      view = { error: error.message };
    }
    if (turn === latest) {
      show(view);
    }
  };
}
