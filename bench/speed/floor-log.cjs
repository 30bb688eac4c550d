// The least that a program on Node.js must do to keep a log with its SHA-256. It masks nothing.
const { spawn } = require("node:child_process");
const { createHash } = require("node:crypto");
const { fdatasyncSync, openSync, writeSync } = require("node:fs");

const [file, program, ...args] = process.argv.slice(2);
const log = openSync(file, "w");
const hash = createHash("sha256");
const { stdout } = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
stdout.on("data", (chunk) => {
  hash.update(chunk);
  writeSync(log, chunk);
});
stdout.on("end", () => {
  fdatasyncSync(log);
  console.log(hash.digest("hex"));
});
