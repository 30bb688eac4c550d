// A check that obeys the test over a socket, and ends when the test does.
import { connect } from "node:net";
import { createInterface } from "node:readline";

const socket = connect(process.env.PUPPET_SOCKET);
const reply = (value = "done") => socket.write(`${JSON.stringify(value)}\n`);

const orders = {
  print: (text) => process.stdout.write(text, () => reply()),
  exit: (exitCode) => process.exit(exitCode),
  trap(signal, exitCode) {
    process.on(signal, () => (exitCode === null ? reply(signal) : process.exit(exitCode)));
    reply();
  },
};

reply({ pid: process.pid, args: process.argv.slice(2) });
for await (const line of createInterface({ input: socket })) {
  const [name, ...args] = JSON.parse(line);
  orders[name](...args);
}
process.exit(99);
