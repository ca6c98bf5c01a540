import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const FILE = "messages.jsonl";

function escapeHtml(words) {
  return words.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function page() {
  const lines = readFileSync(FILE, { encoding: "utf8", flag: "a+" }).split("\n").filter(Boolean);
  const messages = lines.map((line) => `<li>${escapeHtml(JSON.parse(line))}</li>`);
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Guestbook</title>
<style>
  body { font: 1rem/1.5 sans-serif; margin: 1rem; overflow-wrap: anywhere; }
  input, button { font: inherit; padding: 0.5rem; }
</style>
<main>
  <h1>Guestbook</h1>
  <form method="post">
    <p><label>Message <input name="message" required></label></p>
    <button>Sign</button>
  </form>
  <ul>${messages.join("")}</ul>
</main>`;
}

createServer(async (request, response) => {
  if (request.url !== "/") {
    response.writeHead(404).end();
  } else if (request.method === "POST") {
    const message = new URLSearchParams(await text(request)).get("message");
    if (message?.trim()) {
      appendFileSync(FILE, `${JSON.stringify(message)}\n`);
    }
    response.writeHead(303, { location: "/" }).end();
  } else {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page());
  }
}).listen(process.env.PORT ?? 3000);
