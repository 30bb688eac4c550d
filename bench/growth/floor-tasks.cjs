// Only the processes that a run starts for each task, and the files that it flushes. It reads
// nothing, judges nothing, and writes blanks in place of records.
const { spawnSync } = require("node:child_process");
const { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } = require("node:fs");

const RECORD_BYTES = 2000;
const IGNORED = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];

function writeDurably(name, size) {
  writeFileSync("draft", Buffer.alloc(size), { flush: true });
  renameSync("draft", name);
  const folder = openSync(".", "r");
  fsyncSync(folder);
  closeSync(folder);
}

for (let task = 1; task <= Number(process.argv[2]); task++) {
  spawnSync("flock", ["-n", "0"]);
  writeDurably("started", RECORD_BYTES);
  writeDurably("state", task * RECORD_BYTES);
  writeDurably("manifest", 200);
  writeDurably("with-inputs", RECORD_BYTES);
  spawnSync("sh", ["-c", "mkfifo fifo"]);
  spawnSync("true");
  rmSync("fifo");
  writeDurably("log", 0);
  spawnSync("git", IGNORED);
  writeDurably("finished", RECORD_BYTES);
  writeDurably("state", task * RECORD_BYTES);
}
