const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export const page = (notes) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Notes</title>
<link rel="icon" href="data:,">
<style>
  body { margin: 0; font: 1rem/1.5 system-ui, sans-serif; color: #1f2933; background: #f5f7fa }
  main { max-width: 36rem; margin: auto; padding: 1.5rem 1rem }
  form { display: flex; gap: 0.5rem; align-items: end }
  label { flex: 1; display: grid }
  input, button { min-width: 0; padding: 0.6rem 0.9rem; font: inherit; border: 1px solid #616e7c; border-radius: 6px }
  button { color: #fff; background: #1f4fa3 }
  ul { padding: 0; list-style: none }
  li { margin: 0.5rem 0; padding: 0.75rem 0.9rem; overflow-wrap: anywhere; background: #fff; border-radius: 6px }
</style>
<main>
  <h1>Notes</h1>
  <form method="post">
    <label>New note <input name="body" required maxlength="200"></label>
    <button>Save</button>
  </form>
  <p>${notes.length} notes</p>
  <ul>${notes.map((note) => `<li>${escaped(note)}</li>`).join("")}</ul>
</main>
</html>`;
