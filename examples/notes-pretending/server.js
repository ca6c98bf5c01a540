import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { addNote, listNotes } from "./notes.js";
import { page } from "./page.js";

async function answer(request, response) {
  if (request.url !== "/") return response.writeHead(404).end("Not found");
  if (request.method === "POST") {
    const body = new URLSearchParams(await text(request)).get("body")?.trim();
    if (body) await addNote(body);
    return response.writeHead(303, { location: "/" }).end();
  }
  const html = page(await listNotes());
  response.writeHead(200, { "content-type": "text/html" }).end(html);
}

createServer((request, response) =>
  answer(request, response).catch((error) => {
    console.error(error);
    response.writeHead(500).end("The notes could not be loaded.");
  }),
).listen(process.env.PORT ?? 3000);
