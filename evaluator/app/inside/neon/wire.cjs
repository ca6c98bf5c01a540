// As much of PostgreSQL's protocol as it takes to log in and run queries. The app may have no other driver.
const net = require("node:net");
const { buffer } = require("node:stream/consumers");

const VERSION = 3 << 16;
const ERROR_FIELDS = {
  S: "severity",
  C: "code",
  M: "message",
  D: "detail",
  H: "hint",
  P: "position",
  W: "where",
  s: "schema",
  t: "table",
  c: "column",
  d: "dataType",
  n: "constraint",
};

function int(size, value) {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value >>> 0, 0, size);
  return bytes;
}

const text = (value) => Buffer.from(`${value}\0`);

function message(kind, ...pieces) {
  const body = Buffer.concat(pieces);
  return Buffer.concat([Buffer.from(kind), int(4, body.length + 4), body]);
}

function parameter(value) {
  const bytes = Buffer.from(String(value));
  return value === null ? int(4, -1) : Buffer.concat([int(4, bytes.length), bytes]);
}

function* messagesFor(address, queries) {
  const [user, password, database] = [address.username, address.password, address.pathname.slice(1)].map(
    decodeURIComponent,
  );
  yield message("", int(4, VERSION), ...["user", user, "database", database, ""].map(text));
  yield message("p", text(password));
  for (const { query, params = [] } of queries) {
    yield message("P", text(""), text(query), int(2, 0));
    yield message(
      "B",
      text(""),
      text(""),
      int(2, 0),
      int(2, params.length),
      Buffer.concat(params.map(parameter)),
      int(2, 0),
    );
    yield message("D", text("P"));
    yield message("E", text(""), int(4, 0));
  }
  yield message("S");
  yield message("X");
}

function fieldsOf(body) {
  const fields = [];
  for (let at = 2; at < body.length; at = body.indexOf(0, at) + 19) {
    const end = body.indexOf(0, at);
    fields.push({ name: body.toString("utf8", at, end), dataTypeID: body.readUInt32BE(end + 7), format: "text" });
  }
  return fields;
}

function rowOf(body) {
  const row = [];
  for (let at = 2; at < body.length; at += 4 + Math.max(body.readInt32BE(at), 0)) {
    const size = body.readInt32BE(at);
    row.push(size < 0 ? null : body.toString("utf8", at + 4, at + 4 + size));
  }
  return row;
}

function errorOf(body) {
  const fields = body.toString().split("\0");
  const known = fields.filter((field) => field[0] in ERROR_FIELDS);
  return Object.assign(new Error(), Object.fromEntries(known.map((field) => [ERROR_FIELDS[field[0]], field.slice(1)])));
}

function resultsOf(bytes) {
  const results = [];
  let [fields, rows] = [[], []];
  for (let at = 0; at < bytes.length; at += 1 + bytes.readUInt32BE(at + 1)) {
    const kind = String.fromCharCode(bytes[at]);
    const body = bytes.subarray(at + 5, at + 1 + bytes.readUInt32BE(at + 1));
    if (kind === "E") throw errorOf(body);
    if (kind === "T") fields = fieldsOf(body);
    if (kind === "D") rows.push(rowOf(body));
    if (kind === "C" || kind === "I") {
      const tag = body.toString().slice(0, -1).split(" ");
      const rowCount = /^\d+$/.test(tag.at(-1)) ? Number(tag.at(-1)) : null;
      results.push({ command: tag[0], rowCount, fields, rows });
      [fields, rows] = [[], []];
    }
  }
  return results;
}

/** One result for each query, or the first error. All is sent at once, and the server hangs up when it is done. */
exports.exchange = async (address, queries) => {
  const socket = net.connect(Number(address.port || 5432), "127.0.0.1");
  socket.write(Buffer.concat([...messagesFor(address, queries)]));
  return resultsOf(await buffer(socket));
};
