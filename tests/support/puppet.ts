import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

/** The argv of a check that does only what the test tells it to. */
export const PUPPET = ["node", fileURLToPath(new URL("puppet-child.js", import.meta.url))];

/**
 * Lets the project's `PUPPET` checks report to the test. `next()` resolves when one has started.
 * Windows' Node.js cannot reach a Unix socket, and needs `overTcp`.
 */
export async function puppets(project, { overTcp = false } = {}) {
  const path = join(project.home, "puppets.sock");
  const arrived = [];
  const waiting = [];
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    const puppet = steer(socket);
    if (waiting.length > 0) waiting.shift()(puppet);
    else arrived.push(puppet);
  });
  await once(server.listen(overTcp ? { host: "localhost", port: 0 } : { path }), "listening");
  project.env.PUPPET_SOCKET = overTcp ? String(server.address().port) : path;
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return {
    next: () => arrived.shift() ?? new Promise((resolve) => waiting.push(resolve)),
    get launches() {
      return sockets.length;
    },
  };
}

async function steer(socket) {
  socket.on("error", () => {});
  const gone = new Promise((resolve) => socket.on("close", resolve));
  const replies = createInterface({ input: socket })[Symbol.asyncIterator]();
  const reply = async () => JSON.parse((await replies.next()).value ?? "null");
  const order = (...command) => {
    socket.write(`${JSON.stringify(command)}\n`);
    return reply();
  };
  return {
    /** `pid`, and the `args` after `PUPPET`. */
    ...(await reply()),
    print: (text) => order("print", text),
    /** From now on it answers the signal by exiting with `exitCode`, or without one ignores it. */
    trap: (signal, exitCode) => order("trap", signal, exitCode),
    /** Resolves when a signal that it ignores has arrived. */
    trapped: reply,
    exit: (exitCode) => order("exit", exitCode),
    /** Resolves when the process has ended, however that came about. */
    gone,
  };
}
