// Plays examples/calc with the real CLI, in a temporary copy. Stops if any step goes otherwise.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/checkpoint.cjs", import.meta.url));
const copy = mkdtempSync(join(tmpdir(), "calc-"));
const { CHECKPOINT_PROFILE: _notOurs, ...env } = process.env;

function say(text) {
  console.log(`\n# ${text}`);
}

function checkpoint(command, expectedExitCode) {
  console.log(`$ checkpoint ${command}`);
  const { status } = spawnSync(process.execPath, [cli, command], {
    cwd: copy,
    env,
    stdio: "inherit",
  });
  console.log(`(exit ${status})`);
  if (status !== expectedExitCode) throw new Error(`Expected exit ${expectedExitCode}.`);
}

function editCalc(from, to) {
  const file = join(copy, "src", "calc.js");
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

try {
  cpSync(fileURLToPath(new URL("calc", import.meta.url)), copy, { recursive: true });

  say("add() subtracts. Its check fails with its own exit code, and smoke, which needs it, waits.");
  checkpoint("run", 7);

  say("Fix the bug. Both checks pass, and the gate opens.");
  editCalc("a - b", "a + b");
  checkpoint("run", 0);
  checkpoint("verify", 0);

  say("Edit the file again. The passes were for other bytes, so the gate shuts.");
  editCalc("a + b", "b + a");
  checkpoint("status", 0);
  checkpoint("verify", 1);
} finally {
  rmSync(copy, { recursive: true, force: true });
}
