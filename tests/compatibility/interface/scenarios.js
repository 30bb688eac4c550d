// One terminal session that uses every command, flag and alias. Records name its lines, so a line
// may be added at the end, but never changed or removed.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonPaths } from "./paths.js";
import { inSandbox } from "./sandbox.js";

const sh = (script) => ["sh", "-c", script];
const REGISTRY = {
  tasks: {
    build: { argv: sh("cat src/a.txt"), files: ["src"] },
    unit: {
      argv: sh("echo 1..1; echo ok 1"),
      files: ["src"],
      needs: ["build"],
      expect: { tap: true },
    },
    broken: { argv: sh("echo no; exit 7"), files: ["src"], required: false },
    slow: { argv: ["sleep", "60"], files: ["src"], required: false },
    absent: { argv: ["./no-such-program"], files: ["src"], required: false },
  },
  profiles: { quick: ["build"] },
};

const writing = (path, text) => (sandbox) => sandbox.write(path, text);

function commitRegistry({ home, exec, write }) {
  write("checks/registry.json", JSON.stringify(REGISTRY));
  write("checks/build.md", "# build\n\nRun it after a change to src.\n");
  write("src/a.txt", "one\n");
  write("../signers", `test@example.com ${readFileSync(join(home, "key.pub"), "utf8")}`);
  exec("git", "add", "-A");
  exec("git", "commit", "-q", "-m", "Start");
}

/** A string is a command line. A function changes the project between two of them. */
const STEPS = [
  "--version",
  "--help",
  "run -h",
  "no-such-command --json",
  "status -C .. --json",
  writing("package.json", '{ "workspaces": ["a"], "scripts": { "test": "node --test" } }'),
  writing("a/package.json", '{ "name": "a", "scripts": { "test": "node --test" } }'),
  "init --workspaces --dry-run --json",
  "init --json",
  commitRegistry,

  "status --no-such-flag --json",
  "status --profile unknown --json",
  "status --matrix",
  "verify --json",
  "log build --json",
  "run unknown --json",
  "run build --json -- extra",
  "run unit --json",
  "run unit --with-needs --bail --wait --jobs 2 --quiet --sign ../key --json",
  "status --profile quick --verbose --color",
  "status -v -C src --no-color --json",
  "verify --profile quick --signers ../signers --verbose --json",
  "verify --rev HEAD -v --json",
  "verify --staged",
  "verify --rev no-such-revision --json",
  "run broken -j 1 -q --json",
  "run slow --timeout 50ms --json",
  "run absent",
  "log broken --tail 1 --json",
  "log build -n 1",
  "log build --run ffffffffffff --json",
  "history --limit 20 --json",
  "history build -n 1",
  "inspect unit --files --profile quick --json",
  "guide --json",
  "guide build --profile quick --json",
  "guide unit --json",
  "audit build --timeout 1m --quiet --json",
  "audit build -q",
  "note Rounding remains --json",
  "push --dry-run --json",
  "push origin --json",
  ({ exec }) => exec("mv", "evidence", "state.json", ".."),
  "pull --json",
  "pull --from ../evidence --from ../evidence --json",

  writing("src/a.txt", "two\n"),
  "status --json",
  "hook claude stop",
  "verify --base HEAD --scope docs --scope a --strict --allow flaky --allow flaky:unit --json",
  "report --base HEAD --diff --profile quick --json",
  "report --format junit --output ../report.xml",
  "report -o ../report.html",
  "note --clear --json",
  "disable build --guide --profile quick --json",
  "enable build --guide --profile quick --json",
  "disable slow --json",
  "run --all --profile quick --json",
  "add build --json -- true",
  "add lint --files src --files a --env A --env B --needs build --needs unit --cwd src " +
    "--timeout 1m --description Lints --force --json -- true",
  "hook install claude --profile quick --base HEAD --scope src --scope a --dry-run --json",
  "hook install git --branch main --branch next --json",
  "hook uninstall git --json",
  "completion bash --json",
  "completion --suggest --json -- ru",
  "mcp --profile quick",

  writing("state.json", "{"),
  "verify unit --json",
  "repair --unlock --json",
  writing("checks/registry.json", '{ "tasks": 1 }'),
  "run --json",

  commitRegistry,
  "run build --clean --json",
  "run unit --rev HEAD --json",
  "run build --staged --json",
  "run broken --clean --keep --json",
  "verify build --clean --wait --json",
  // Not as JSON, which shows how far the run has got.
  "run build --detach",
  "status --wait --json",
  "log build --follow",
  "log build -f",
  "run --cancel --json",
  "status --matrix --by-platform",
  "verify --base HEAD --require-baseline --json",
  "ci --base HEAD --profile quick --strict --require-baseline --allow flaky --allow flaky:unit " +
    "--jobs 2 --quiet --report ../ci.md --json",
  "ci --base HEAD --profile quick --signers ../signers --json",
  "ci plan --profile quick --json",
  "ci work build --base HEAD --output ../runs -j 1 -q --json",
  "ci gate --base HEAD --profile quick --from ../runs --from ../runs --json",
  "audit build --apply --dry-run --json",
  "add counted --min-tests 1 --json -- true",
  "remove counted slow --json",
  "audit --all --json",
  "init --ci github --dry-run --json",
  "hook install codex --portable --dry-run --json",
  "hook install git --global --dry-run --json",
  // A watcher never ends by itself, so its check interrupts it.
  writing("interrupt.sh", '[ "$PPID" -gt 1 ] && kill -TERM "$PPID"; sleep 60\n'),
  "add interrupt --files src --json -- sh interrupt.sh",
  "run interrupt --watch",
];

/** `audit` needs strace, and the right to trace. */
export const canAudit = spawnSync("strace", ["-o", "/dev/null", "true"]).status === 0;

/** By command line: its exit code, and the key paths of the JSON that it printed. */
export function playScenarios(dist) {
  return inSandbox(dist, (sandbox) => {
    const outcomes = {};
    for (const step of STEPS) {
      if (typeof step === "function") {
        step(sandbox);
        continue;
      }
      const hookEvent = JSON.stringify({ session_id: "1", cwd: sandbox.cwd });
      const input = step.startsWith("hook") ? hookEvent : "";
      const { status, stdout } = sandbox.checkpoint(step.split(" "), input);
      const json = stdout.startsWith("{") ? jsonPaths(JSON.parse(stdout)) : [];
      outcomes[step] = { exitCode: status, json };
    }
    return outcomes;
  });
}

/** The spellings of a command's flags that no scenario got accepted, in the way of their kind. */
export function unprovenFlags(command, flags, outcomes) {
  const accepted = Object.entries(outcomes)
    .filter(([, outcome]) => !isUsageError(outcome))
    .map(([line]) => line.split(" -- ")[0].split(" "))
    .filter(([name]) => command === "*" || name === command);

  return flags.flatMap(({ spellings, kind }) =>
    spellings.filter((spelling) => !accepted.some((words) => uses(words, spelling, kind))),
  );
}

function isUsageError({ exitCode, json }) {
  return exitCode === 2 && (json.length === 0 || json.includes('error.code: "usage"'));
}

function uses(words, spelling, kind) {
  const places = [...words.keys()].filter((index) => words[index] === spelling);
  const withValue = places.filter((index) => /^[^-]/.test(words[index + 1] ?? ""));
  if (kind === "switch") return places.length > withValue.length;
  return withValue.length >= (kind === "repeatable" ? 2 : 1);
}
