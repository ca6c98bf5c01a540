// Loaded into each Node process of an app that uses Neon's driver, which reaches PostgreSQL over HTTPS and WebSockets.
// For a database on localhost it calls port 443, where nothing may listen. So this process answers itself.
const { randomUUID } = require("node:crypto");
const net = require("node:net");
const tls = require("node:tls");

let address;

/** A socket file rather than a port, which would be taken for one of the app's. */
function listen() {
  const path = `/tmp/evaluator-neon-${randomUUID()}`;
  const server = require("node:http").createServer(require("./queries.cjs").answer);
  server.on("upgrade", require("./tunnel.cjs").tunnel).listen({ path, exclusive: true }).unref();
  process.on("exit", () => server.close());
  return path;
}

const connect = tls.connect;
tls.connect = function (options, ...rest) {
  if (options?.host !== "localhost" || Number(options.port) !== 443 || options.socket) {
    return connect.call(this, options, ...rest);
  }
  address ??= listen();
  const socket = net.connect(address, () => socket.emit("secureConnect"));
  return socket;
};
