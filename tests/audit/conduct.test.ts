import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PROGRAM, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import { audited, canTrace, SKIP_REASON } from "./support.ts";

const files = { a: "" };

test("without strace, an audit says what it needs", async () => {
  const p = project({ tasks: { t: sh("true") }, files });

  const { code, stderr } = await p.cli("audit", "t", { env: { PATH: p.home } });

  expect(code).toBe(2);
  expect(stderr).toContain("needs Linux and strace");
});

describe.skipIf(!canTrace)(`how an audit runs ${SKIP_REASON}`, () => {
  test("it masks the output, and changes no record", async () => {
    const p = project({ tasks: { t: sh('echo "key $API_TOKEN"') }, files });
    await p.ok("run", "t");
    const records = () => [
      p.read("state.json"),
      p.read("evidence/t.log"),
      readdirSync(p.path("evidence/runs/t")),
    ];
    const before = records();

    const { stdout } = await p.ok("audit", "t", { env: { API_TOKEN: "made-up-value-1234" } });

    expect(stdout).toMatch(/^key \S/m);
    expect(stdout).not.toContain("made-up-value");
    expect(records()).toEqual(before);
  });

  test.each([
    ["exit-code", { argv: sh("cat a; exit 3") }],
    ["signal", { argv: sh("kill -KILL $$") }],
    ["timeout", { argv: sh("sleep 60"), timeout: "200ms" }],
    ["spawn-failed", { argv: ["no-such-program"] }],
    ["too-few-tests", { argv: sh("echo 1..0"), expect: { tap: true } }],
  ])("a check that ends in %s gets no clean bill", async (code, task) => {
    const p = project({ tasks: { t: task }, files });

    expect(await audited(p, "t")).toMatchObject({ code: 1, ok: false, reasons: [{ code }] });
    expect(p.has("state.json")).toBe(false);
  });

  test("where ptrace is refused, the check is not started", async () => {
    const p = project({ tasks: { t: sh("touch started") }, files });
    // A process can have only one tracer.
    const argv = ["strace", "-f", "-e", "trace=none", "-o", "/dev/null", ...PROGRAM];

    const { code, stderr } = await start([...argv, "audit", "t"], { cwd: p.root, env: p.env }).done;

    expect(code).toBe(2);
    expect(stderr).toContain("strace cannot trace here");
    expect(p.has("started")).toBe(false);
  });

  test("an empty trace is an error", async () => {
    const p = project({ tasks: { t: sh("true") }, files });
    const bin = join(p.home, "bin");
    mkdirSync(bin);
    writeFileSync(join(bin, "strace"), "#!/bin/sh\n", { mode: 0o755 });

    const report = await audited(p, "t", { env: { PATH: `${bin}:${p.env.PATH}` } });

    expect(report).toMatchObject({ code: 2, ok: false, error: { code: "audit-failed" } });
  });

  test("a background process is not waited for", async () => {
    const p = project({ tasks: { t: sh("sleep 600 & cat a") }, files });

    expect(await audited(p, "t")).toMatchObject({ code: 0, declaredCount: 1 });
  });

  test("it holds the task's lock, and Ctrl-C ends the check", async () => {
    const p = project({ tasks: { t: PUPPET }, files });
    const checks = await puppets(p);
    const auditor = p.start("audit", "t");
    const check = await checks.next();

    expect((await p.cli("run", "t", "--json")).json.tasks[0].refusal.code).toBe("already-running");
    expect(await audited(p, "t")).toMatchObject({ code: 1, refusal: { code: "already-running" } });
    await check.trap("SIGINT", 0);
    auditor.kill("SIGINT");

    const { code, lastLine } = await auditor.done;
    expect(code).toBe(130);
    expect(lastLine).toMatch(/^INCONCLUSIVE: .*interrupted by SIGINT/);
    await check.gone;
  });

  test("a task is not built by an audit in which a prerequisite's input was edited and restored", async () => {
    const meddle = 'test -z "$MEDDLE" || { echo other >source; : >source; }';
    const p = project({
      tasks: {
        generate: { argv: ["true"], files: ["source"] },
        build: { argv: sh(meddle), files: ["a"], needs: ["generate"] },
        t: { argv: ["true"], files: ["a"], needs: ["build"] },
      },
      files: { ...files, source: "" },
    });
    await p.ok("run");

    await p.cli("audit", "build", { env: { MEDDLE: "1" } });

    expect((await p.cli("run", "t", "--json")).json.tasks[0].refusal?.code).toBe("NOT_READY");
  });

  test("a task stays built after an audit only if it passed on the same inputs", async () => {
    const p = project({
      tasks: {
        build: { argv: sh('test -z "$BREAK"'), files: ["a"] },
        t: { argv: sh("true"), files: ["a"], needs: ["build"] },
        off: { argv: sh("true"), enabled: false },
      },
      files,
    });
    const notReady = { code: 1, refusal: { code: "NOT_READY" }, next: "checkpoint run build" };
    expect(await audited(p, "off")).toMatchObject({ code: 1, refusal: { code: "disabled" } });
    await p.ok("run", "build");

    await p.ok("audit", "build");
    await p.ok("audit", "t");

    await p.cli("audit", "build", { env: { BREAK: "1" } });
    expect(await audited(p, "t")).toMatchObject(notReady);

    await p.ok("run", "build");
    p.write("a", "other");
    await p.ok("audit", "build");
    p.write("a", "");
    expect(await audited(p, "t")).toMatchObject(notReady);
  });
});
