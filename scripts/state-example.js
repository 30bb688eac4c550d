// Writes state.json.example from real runs, one for each status. Run it after a build.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/checkpoint.cjs", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "state-example-"));

const files = {
  "unit.js": 'require("node:test")("adds", () => {});\n',
  "rules.js": "process.exit(7);\n",
  "format.js": 'require("node:fs").writeFileSync("notes.txt", "tidy\\n");\n',
  "e2e.js": 'console.log("started");\nsetTimeout(() => {}, 60_000);\n',
  "notes.txt": "messy\n",
};
const tasks = {
  unit: { argv: ["node", "--test", "unit.js"], files: ["unit.js"], expect: { minTests: 1 } },
  rules: { argv: ["node", "rules.js"], files: ["rules.js"] },
  format: { argv: ["node", "format.js"], files: ["*.txt"] },
  audit: { argv: ["licence-audit"], files: ["unit.js"] },
  e2e: { argv: ["node", "e2e.js"], files: ["e2e.js"] },
};

try {
  mkdirSync(join(cwd, "checks"));
  writeFileSync(join(cwd, "checks", "registry.json"), JSON.stringify({ tasks }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  spawnSync(process.execPath, [cli, "run", "unit", "rules", "format", "audit"], { cwd });

  const runner = spawn(process.execPath, [cli, "run", "e2e"], { cwd });
  await new Promise((resolve) =>
    runner.stdout.on("data", (chunk) => chunk.includes("started") && resolve()),
  );
  copyFileSync(join(cwd, "state.json"), new URL("../state.json.example", import.meta.url));
  runner.kill("SIGTERM");
  await once(runner, "close");
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
