// Runs in the cluster's network namespace, and joins each connection on descriptor 3 to a port of that loopback.
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const port = Number(process.argv[2]);

createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
  const server = connect({ host: "127.0.0.1", port, allowHalfOpen: true, noDelay: true });
  // A failure closes both sockets, which is how the client learns of it.
  pipeline(client, server, client, () => {});
}).listen({ fd: 3 });
