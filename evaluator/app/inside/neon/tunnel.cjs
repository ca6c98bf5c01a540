// The driver's Pool and Client: PostgreSQL's own protocol, in the frames of a WebSocket (RFC 6455).
const { createHash } = require("node:crypto");
const net = require("node:net");

const HANDSHAKE = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const [BINARY, CLOSE, PING, PONG] = [2, 8, 9, 10];

function frame(kind, payload) {
  const size = payload.length;
  const head = Buffer.alloc(size < 126 ? 2 : size < 65536 ? 4 : 10);
  head[0] = 0x80 | kind;
  head[1] = size < 126 ? size : size < 65536 ? 126 : 127;
  if (head.length === 4) head.writeUInt16BE(size, 2);
  if (head.length === 10) head.writeBigUInt64BE(BigInt(size), 2);
  return Buffer.concat([head, payload]);
}

/** The first frame of a client's bytes, which are always masked. Nothing until it is whole. */
function firstFrame(bytes) {
  const short = bytes[1] & 0x7f;
  const start = short < 126 ? 6 : short === 126 ? 8 : 14;
  if (bytes.length < start) return null;
  const size = short < 126 ? short : short === 126 ? bytes.readUInt16BE(2) : Number(bytes.readBigUInt64BE(2));
  if (bytes.length < start + size) return null;
  const payload = bytes.subarray(start, start + size).map((byte, index) => byte ^ bytes[start - 4 + (index % 4)]);
  return { kind: bytes[0] & 0x0f, payload, rest: bytes.subarray(start + size) };
}

exports.tunnel = (request, client) => {
  const accept = createHash("sha1").update(`${request.headers["sec-websocket-key"]}${HANDSHAKE}`).digest("base64");
  client.write(
    "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
      `Sec-WebSocket-Accept: ${accept}\r\n\r\n`,
  );
  // Whether the process lives on is for the driver's end of the connection to decide.
  const database = net
    .connect(Number(process.env.PGPORT ?? 5432), "127.0.0.1")
    .setNoDelay()
    .unref();
  client.unref();
  const hangUp = () => client.writable && client.end(frame(CLOSE, Buffer.alloc(0)));
  database.on("data", (bytes) => client.writable && client.write(frame(BINARY, bytes)));
  database.on("error", hangUp).on("close", hangUp);
  client.on("error", () => database.destroy()).on("end", () => database.end());

  let waiting = Buffer.alloc(0);
  client.on("data", (bytes) => {
    waiting = Buffer.concat([waiting, bytes]);
    for (let next; (next = firstFrame(waiting)); waiting = next.rest) {
      if (next.kind === CLOSE) database.end();
      else if (next.kind === PING) client.write(frame(PONG, next.payload));
      else if (next.kind <= BINARY) database.write(next.payload);
    }
  });
};
