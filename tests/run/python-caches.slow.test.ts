import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { lacks, PROGRAM, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";

const PYTHON = "/usr/bin/python3";
const IMPORT = [PYTHON, "-c", "import lib.tax"];
const IGNORES = "/state.json*\n/evidence/\n__pycache__\n.pytest_cache\n";
// Of one length, as Python also compares that.
const [RIGHT, WRONG] = ["assert 1 > 0\n", "assert 0 > 1\n"];
const SECOND = 1_700_000_000;

function pythonProject(options = {}) {
  const files = { ".gitignore": IGNORES, ...options.files };
  return project({ tasks: { test: IMPORT }, git: true, ...options, files });
}

/** Every save bears the same second, as quick ones do. */
function save(p, text, path = "lib/tax.py") {
  p.write(path, text);
  utimesSync(p.path(path), SECOND, SECOND + 0.5);
}

function runByHand(p, [program, ...args] = IMPORT) {
  execFileSync(program, args, { cwd: p.root, env: p.env, stdio: "pipe" });
}

/** Leaves bytecode of the right source beside the wrong one, and shows that Python runs it. */
function breakBehindBytecode(p, argv = IMPORT, path = "lib/tax.py") {
  save(p, RIGHT, path);
  runByHand(p, argv);
  save(p, WRONG, path);
  runByHand(p, argv);
}

function bytecodeIn(p) {
  return `lib/__pycache__/${readdirSync(p.path("lib/__pycache__"))[0]}`;
}

async function statusOfRun(p) {
  const { json } = await p.cli("run", "test", "--json");
  return json.tasks.find(({ name }) => name === "test").status;
}

describe.skipIf(lacks(PYTHON, "-V"))("bytecode of an earlier source", () => {
  test("gives neither a pass nor a failure", async () => {
    const p = pythonProject();
    save(p, RIGHT);
    expect(await statusOfRun(p)).toBe("passed");
    save(p, WRONG);
    expect(await statusOfRun(p)).toBe("failed");
    save(p, RIGHT);
    expect(await statusOfRun(p)).toBe("passed");
  });

  test("does not answer if it was made by hand", async () => {
    const p = pythonProject();
    breakBehindBytecode(p);
    expect(await statusOfRun(p)).toBe("failed");
  });

  test("nor if it was written just after the edit, by a Python that had read before it", async () => {
    const p = pythonProject();
    breakBehindBytecode(p);
    const editedAt = statSync(p.path("lib/tax.py")).ctimeMs / 1000;
    utimesSync(p.path(bytecodeIn(p)), editedAt + 1, editedAt + 1);
    expect(await statusOfRun(p)).toBe("failed");
  });

  test.skipIf(lacks("pytest", "--version"))("nor if it is pytest's", async () => {
    const pytest = ["pytest"];
    const files = { "test_one.py": "def test_one(): pass\n" };
    const p = pythonProject({ tasks: { test: pytest }, files });
    breakBehindBytecode(p, pytest, "test_tax.py");
    expect(await statusOfRun(p)).toBe("failed");
  });

  test("nor under PYTHONPYCACHEPREFIX", async () => {
    const p = pythonProject();
    p.env.PYTHONPYCACHEPREFIX = join(p.home, "bytecode");
    breakBehindBytecode(p);
    expect(await statusOfRun(p)).toBe("failed");
  });

  test("nor if it tells Python never to look at the source", async () => {
    const p = pythonProject({ files: { "lib/tax.py": RIGHT } });
    runByHand(p, [PYTHON, "-m", "compileall", "--invalidation-mode=unchecked-hash", "lib"]);
    p.write("lib/tax.py", "assert False, 'of any length'\n");
    runByHand(p);
    expect(await statusOfRun(p)).toBe("failed");
  });

  test.for([
    ["was edited", (p) => save(p, WRONG, "right.txt")],
    [
      "is now another file",
      (p) => {
        p.remove("lib/tax.py");
        symlinkSync("../wrong.txt", p.path("lib/tax.py"));
      },
    ],
  ])("nor beside a link whose target %s", async ([, change]) => {
    const p = pythonProject({ files: { "lib/other.py": "" } });
    save(p, RIGHT, "right.txt");
    save(p, WRONG, "wrong.txt");
    symlinkSync("../right.txt", p.path("lib/tax.py"));
    // Or the bytecode would be in doubt for following these so soon.
    await sleep(2100);
    runByHand(p);
    change(p);
    runByHand(p);
    expect(await statusOfRun(p)).toBe("failed");
  });

  test("nor for a source that only a prerequisite declares", async () => {
    const test = { argv: IMPORT, files: [".gitignore"], needs: ["lint"] };
    const p = pythonProject({ tasks: { lint: ["true"], test } });
    save(p, WRONG);
    await p.ok("run", "lint");
    breakBehindBytecode(p);
    expect(await statusOfRun(p)).toBe("failed");
  });

  test("nor for one that a prerequisite generates", async () => {
    const generate = { argv: sh("mkdir -p lib; cp -p tax.in lib/tax.py"), outputs: ["lib/tax.py"] };
    const test = { argv: IMPORT, needs: ["generate"] };
    const p = pythonProject({
      tasks: { generate, test },
      files: { ".gitignore": `${IGNORES}lib\n` },
    });
    save(p, RIGHT, "tax.in");
    await p.ok("run");
    save(p, WRONG, "tax.in");
    await p.ok("run", "generate");
    expect(await statusOfRun(p)).toBe("failed");
  });

  test.skipIf(lacks("strace", "-V"))("nor in an audit", async () => {
    const p = pythonProject();
    breakBehindBytecode(p);
    const { stdout, stderr } = await p.cli("audit", "test");
    expect(stdout + stderr).toContain("AssertionError");
  });

  test.for([
    ["an input", (p) => p.write(".gitignore", "/state.json*\n/evidence/\n")],
    [
      "tracked by git, though excluded",
      (p) => {
        p.git("add", "--force", "lib/__pycache__");
        p.editRegistry((registry) => Object.assign(registry, { exclude: ["**/__pycache__"] }));
      },
    ],
    [
      "another task's output",
      (p) =>
        p.editRegistry(({ tasks }) => {
          tasks.compile = { argv: ["true"], outputs: ["**/__pycache__"] };
        }),
    ],
  ])("is kept, and passed over, if it is %s", async ([, arrange]) => {
    const p = pythonProject();
    breakBehindBytecode(p);
    arrange(p);
    const before = statSync(p.path(bytecodeIn(p))).ctimeMs;
    expect(await statusOfRun(p)).toBe("failed");
    // The folder that stands in for it must not go stale either.
    save(p, RIGHT);
    expect(await statusOfRun(p)).toBe("passed");
    expect(statSync(p.path(bytecodeIn(p))).ctimeMs).toBe(before);
  });

  // Root may remove anything, except in a user namespace that does not map it.
  const asOrdinaryUser = process.getuid?.() === 0 ? ["unshare", "--user"] : ["env"];
  test.skipIf(lacks(...asOrdinaryUser, "true"))("or if it cannot be removed", async () => {
    const p = pythonProject();
    breakBehindBytecode(p);
    chmodSync(p.path("lib/__pycache__"), 0o555);
    const { json } = await start([...asOrdinaryUser, ...PROGRAM, "run", "--json"], {
      cwd: p.root,
      env: p.env,
    }).done;
    chmodSync(p.path("lib/__pycache__"), 0o755);
    expect(json.tasks).toMatchObject([{ status: "failed", reasons: [{ code: "exit-code" }] }]);
  });
});

describe.skipIf(lacks(PYTHON, "-V"))("bytecode is left alone", () => {
  const untouched = async (p) => {
    p.register({ tasks: { test: ["true"] } });
    const bytecode = bytecodeIn(p);
    await p.ok("run");
    return p.has(bytecode);
  };

  test("if it was compiled well after the last edit", async () => {
    const p = pythonProject({ files: { "lib/tax.py": RIGHT } });
    runByHand(p);
    const later = Date.now() / 1000 + 5;
    utimesSync(p.path(bytecodeIn(p)), later, later);
    expect(await untouched(p)).toBe(true);
  });

  test("if it is an installed package's", async () => {
    const site = "venv/site-packages";
    const p = pythonProject({ tasks: { test: ["true"] }, files: { [`${site}/dep.py`]: RIGHT } });
    runByHand(p, [PYTHON, "-m", "compileall", site]);
    await p.ok("run");
    expect(readdirSync(p.path(site, "__pycache__"))).toHaveLength(1);
  });

  test("if Python will see the edit by itself", async () => {
    const p = pythonProject();
    save(p, RIGHT);
    runByHand(p);
    p.write("lib/tax.py", WRONG);
    expect(await untouched(p)).toBe(true);
  });
});

test("a check starts only after the second in which a Python source was saved", async () => {
  // mypy's cache would otherwise miss another save in that second.
  const p = project({ tasks: { test: sh("date +%s") } });
  for (const source of ["tax.py", "tax.pyi"]) {
    await sleep(1020 - (Date.now() % 1000));
    p.write(source, RIGHT);
    await p.ok("run");
    const savedIn = Math.floor(statSync(p.path(source)).mtimeMs / 1000);
    expect(Number(p.read("evidence/test.log"))).toBeGreaterThan(savedIn);
  }
});

test("but does not wait for one that is dated in the future", async () => {
  const p = project({ tasks: { test: ["true"] }, files: { "tax.py": RIGHT } });
  const tomorrow = Date.now() / 1000 + 86_400;
  utimesSync(p.path("tax.py"), tomorrow, tomorrow);
  expect(await statusOfRun(p)).toBe("passed");
});
