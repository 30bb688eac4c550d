import { appendFileSync, chmodSync, renameSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import { emptyFiles, watching } from "./listing.ts";

describe("after a pass", () => {
  test("every changed file is named", async () => {
    const many = Array.from({ length: 30 }, (_, n) => `src/${n + 10}.ts`);
    const p = project({ tasks: { t: ["true"] }, files: emptyFiles(...many, "old") });
    await p.ok("run");

    for (const path of [...many, "new"]) p.write(path, "edited");
    p.remove("old");

    expect((await p.status("t")).reasons).toMatchObject([
      { code: "inputs-changed", modified: many, added: ["new"], removed: ["old"] },
    ]);
    const { stdout } = await p.ok("status", "t");
    for (const path of many) expect(stdout).toContain(path);
    expect((await p.ok("status")).stdout).toContain("24 more: checkpoint status t");
  });

  test("an edit counts, even of an ignored file that is named, or with length and mtime put back", async () => {
    const p = project({
      tasks: watching({
        ignored: ["local.ini"],
        disguised: ["a"],
        mode: ["tool.sh"],
        untouched: ["b"],
      }),
      files: { ".gitignore": "*.ini\n", "local.ini": "A=1", a: "one", b: "" },
      git: true,
    });
    p.write("tool.sh", "", 0o755);
    utimesSync(p.path("a"), 1000, 1000);
    await p.ok("run");
    await p.ok("status");

    p.write("local.ini", "A=2");
    p.write("a", "two");
    utimesSync(p.path("a"), 1000, 1000);
    chmodSync(p.path("tool.sh"), 0o644);

    expect(await p.verdicts()).toEqual({
      ignored: "pending inputs-changed",
      disguised: "pending inputs-changed",
      mode: "pending inputs-changed",
      untouched: "passed",
    });
    expect((await p.ok("status", "mode")).stdout).toContain("executable bit only");
  });

  test("line endings are named as the cause, and normalizeEol cures it for text alone", async () => {
    // The first chunk of the large file ends between a carriage return and its line feed.
    const large = `${"x".repeat(2 ** 20 - 1)}\nend\n`;
    const p = project({
      tasks: {
        exact: { argv: ["true"], files: ["a.txt"] },
        lenient: { argv: ["true"], files: ["*.txt"], normalizeEol: true },
        binary: { argv: ["true"], files: ["b.bin"], normalizeEol: true },
      },
      files: { "a.txt": "1\n2\n", "large.txt": large, "b.bin": "\0\n" },
    });
    await p.ok("run");

    for (const path of ["a.txt", "large.txt", "b.bin"])
      p.write(path, p.read(path).replaceAll("\n", "\r\n"));

    expect(await p.verdicts()).toMatchObject({
      lenient: "passed",
      binary: "pending inputs-changed",
    });
    const [reason] = (await p.status("exact")).reasons;
    expect(reason.message).toContain("line endings only");
    expect(reason.hint).toContain("normalizeEol");
  });

  test("a name in NFD is the same name", async () => {
    const p = project({
      tasks: watching({ all: ["**"], named: ["회귀/é.txt"] }),
      files: { "회귀/é.txt": "1" },
    });
    await p.ok("run");

    renameSync(p.path("회귀/é.txt"), p.path("회귀", "é.txt".normalize("NFD")));
    renameSync(p.path("회귀"), p.path("회귀".normalize("NFD")));

    await p.ok("verify");
  });

  test("each voiding key voids its own task only, and the other keys void nothing", async () => {
    const voiding = {
      argv: ["true", "--fast"],
      cwd: "src",
      files: ["src"],
      optionalFiles: ["none"],
      outputs: ["none"],
      allowRewrite: ["none"],
      normalizeEol: true,
      env: ["CI"],
      setEnv: { A: "1" },
      tools: ["true"],
      needs: ["kept"],
      expect: { forbid: "oops" },
    };
    const names = ["kept", ...Object.keys(voiding)];
    const p = project({
      tasks: Object.fromEntries(names.map((name) => [name, ["true"]])),
      files: emptyFiles("src/a"),
    });
    await p.ok("run");

    const harmless = {
      timeout: "1m",
      maxAge: "7d",
      required: false,
      manual: true,
      description: "Why",
    };
    const defaults = { cwd: ".", files: ["./**"], env: [], normalizeEol: false, expect: {} };
    const changed = Object.entries(voiding).map(([key, value]) => [
      key,
      { argv: ["true"], [key]: value },
    ]);
    p.register({
      tasks: { ...Object.fromEntries(changed), kept: { argv: ["true"], ...harmless, ...defaults } },
    });
    p.write("checks/kept.md", "A guide.");

    const voided = Object.keys(voiding).map((key) => [key, "pending definition-changed"]);
    expect(await p.verdicts()).toEqual({ ...Object.fromEntries(voided), kept: "passed" });
    const { tasks } = (await p.ok("status", ...Object.keys(voiding), "--json")).json;
    for (const { name, reasons } of tasks) expect(reasons[0].names).toEqual([name]);
  });

  test("declared variables and tools count; a secret only as set or unset", async () => {
    const p = project({
      tasks: {
        variable: { argv: ["true"], env: ["MODE"] },
        empty: { argv: ["true"], env: ["FLAG"] },
        secret: { argv: ["true"], env: ["DEPLOY_PIN"] },
        masked: { argv: ["true"], env: ["API_TOKEN"] },
        fixed: { argv: sh('test "$MODE" = fixed'), env: ["MODE"], setEnv: { MODE: "fixed" } },
        tool: { argv: ["true"], tools: ["compiler"] },
      },
      secrets: ["DEPLOY_PIN"],
      files: { ".gitignore": "node_modules\n" },
    });
    p.write("node_modules/.bin/compiler", "#!/bin/sh\ntouch started\n", 0o755);
    await p.ok("run", {
      env: { MODE: "plain-value", DEPLOY_PIN: "first-pin", API_TOKEN: "made-up-one" },
    });
    expect(p.read("state.json")).not.toMatch(/plain-value|first-pin|made-up-one/);

    appendFileSync(p.path("node_modules/.bin/compiler"), "# upgraded\n");
    const env = { MODE: "other", FLAG: "", DEPLOY_PIN: "second-pin", API_TOKEN: "made-up-two" };

    expect(await p.verdicts({ env })).toEqual({
      variable: "pending environment-changed",
      empty: "pending environment-changed",
      secret: "passed",
      masked: "pending environment-changed",
      fixed: "passed",
      tool: "pending environment-changed",
    });
    p.remove("node_modules");
    expect(await p.verdicts()).toMatchObject({
      secret: "pending environment-changed",
      tool: "pending input-missing environment-changed",
    });
    expect(p.has("started")).toBe(false);
  });

  test("it expires after maxAge", async () => {
    const p = project({ tasks: { t: { argv: ["true"], maxAge: "24h" } }, files: { a: "" } });
    await p.ok("run");

    p.editRegistry(({ tasks }) => Object.assign(tasks.t, { maxAge: "1ms" }));

    expect(await p.verdict("t")).toBe("pending expired");
  });
});

describe("during a run", () => {
  test.each([
    ["edited", (p) => p.write("a", "two"), { modified: ["a"] }],
    ["added", (p) => p.write("b", ""), { added: ["b"] }],
    ["edited and restored, mtime too", restoreAfterEdit, { modified: ["a"] }],
    ["swapped for an identical file", swapForTwin, { modified: ["a"] }],
  ])("an input that is %s keeps exit 0 from being a pass", async (_name, change, named) => {
    const p = project({ tasks: { t: PUPPET }, files: { a: "one" } });
    utimesSync(p.path("a"), 1000, 1000);
    const checks = await puppets(p);

    const runner = p.start("run", "t");
    const check = await checks.next();
    change(p);
    await check.exit(0);

    expect((await runner.done).code).toBe(1);
    expect(p.record("t")).toMatchObject({ status: "pending", result: "passed", exitCode: 0 });
    p.remove("a");
    p.writeAll({ a: "one", b: "" });
    p.remove("b");
    expect(await p.status("t")).toMatchObject({
      status: "pending",
      reasons: [{ code: "changed-during-run", ...named }],
    });
  });

  test("an edit and restore shows on a file system whose clock ticks every two seconds", async () => {
    const p = project({ tasks: { t: sh("printf two >a; printf one >a") }, files: { a: "one" } });
    p.write(
      "../coarse.cjs",
      `const fs = require("node:fs");
      const tick = Math.floor(Date.now() / 1000) * 1000;
      const coarse = (ms) => (ms < tick + 2000 ? tick : ms - (ms % 1000));
      for (const [name, stat] of Object.entries({ fstatSync: fs.fstatSync, lstatSync: fs.lstatSync })) {
        fs[name] = (...args) => {
          const stats = stat(...args);
          if (stats?.size === 3) stats.mtimeMs = stats.ctimeMs = coarse(stats.ctimeMs);
          return stats;
        };
      }`,
    );

    await p.cli("run", { env: { NODE_OPTIONS: `--require ${p.home}/coarse.cjs` } });

    expect(p.record("t").reasons).toMatchObject([{ code: "changed-during-run", modified: ["a"] }]);
  });

  test("a check that writes into its inputs is told the entries that cure it", async () => {
    const script =
      "mkdir -p out/deep; for n in 1 2 3 4; do echo $$ > out/$n > out/deep/$n; done; printf 1 > gen";
    const p = project({ tasks: { t: sh(script) }, files: { gen: "1", a: "" } });

    const { json } = await p.cli("run", "--json");

    const { hint } = json.tasks[0].reasons.find(({ code }) => code === "changed-during-run");
    expect(hint).toContain('"outputs": ["out"] and "allowRewrite": ["gen"]');
    const cure = JSON.parse(`{${hint.match(/"\w+": \[.*?\]/g).join()}}`);
    p.register({ tasks: { t: { argv: sh(script), ...cure } } });
    await p.ok("run");
    await p.ok("verify");
  });

  test("allowRewrite does not excuse other bytes, nor an exception to outputs a write", async () => {
    const p = project({
      tasks: {
        generator: { argv: sh("printf 2 > gen"), files: ["gen"], allowRewrite: ["gen"] },
        builder: {
          argv: sh("echo 2 > out/source"),
          files: ["out"],
          outputs: ["out", "!out/source"],
        },
      },
      files: { gen: "1", "out/source": "1" },
    });

    await p.cli("run");

    expect(p.record("generator").reasons).toMatchObject([{ code: "changed-during-run" }]);
    expect(p.record("builder").reasons).toMatchObject([{ code: "changed-during-run" }]);
  });

  test("a tool that is replaced is a change too", async () => {
    const p = project({
      tasks: { t: { argv: sh("echo >> node_modules/.bin/tool"), files: ["a"], tools: ["tool"] } },
      files: { a: "" },
    });
    p.write("node_modules/.bin/tool", "", 0o755);

    await p.cli("run");

    expect(p.record("t").reasons).toMatchObject([{ code: "changed-during-run", names: ["tool"] }]);
  });
});

function restoreAfterEdit(p) {
  p.write("a", "two");
  p.write("a", "one");
  utimesSync(p.path("a"), 1000, 1000);
}

function swapForTwin(p) {
  p.write("../twin", "one");
  utimesSync(p.path("../twin"), 1000, 1000);
  renameSync(p.path("../twin"), p.path("a"));
}
