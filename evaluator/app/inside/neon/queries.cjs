// The driver's `neon()`: one query, or the queries of one transaction, as JSON. Values are text, and rows are arrays.
const { json } = require("node:stream/consumers");
const { exchange } = require("./wire.cjs");

function begin(headers) {
  const level = headers["neon-batch-isolation-level"]?.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  const modes = [
    level && `ISOLATION LEVEL ${level}`,
    headers["neon-batch-read-only"] === "true" && "READ ONLY",
    headers["neon-batch-deferrable"] === "true" && "DEFERRABLE",
  ];
  return { query: `BEGIN ${modes.filter(Boolean).join(", ")}` };
}

async function resultOf(request) {
  const address = new URL(request.headers["neon-connection-string"]);
  const body = await json(request);
  if (!body.queries) return (await exchange(address, [body]))[0];
  const results = await exchange(address, [begin(request.headers), ...body.queries, { query: "COMMIT" }]);
  return { results: results.slice(1, -1) };
}

exports.answer = async (request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { "content-type": "application/json", connection: "close" }).end(JSON.stringify(body));
  try {
    send(200, await resultOf(request));
  } catch (error) {
    send(400, { ...error, message: error.message });
  }
};
