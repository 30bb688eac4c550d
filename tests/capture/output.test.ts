import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { PROGRAM_FILE, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const files = { a: "" };
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const untilRecorded = (p, status) =>
  expect.poll(() => p.has("state.json") && p.record("t").status, { timeout: 30_000 }).toBe(status);

test("the log has every byte of both streams in order, and /dev/stderr can be opened", async () => {
  const script = String.raw`for i in 1 2 3; do echo o$i; echo e$i >&2; done; echo f >/dev/stderr; printf '\377\0\r'`;
  const p = project({ tasks: { t: sh(script) }, files });

  await p.ok("run", "t");

  const bytes = Buffer.from("o1\ne1\no2\ne2\no3\ne3\nf\n\xff\0\r", "latin1");
  expect(readFileSync(p.path("evidence/t.log"))).toEqual(bytes);
  expect((await p.ok("log", "t")).bytes).toEqual(bytes);
});

test("a long output reaches a pipe whole, with the verdict after it", async () => {
  const p = project({ tasks: { t: ["seq", "400000"] }, files });

  const { stdout, lastLine } = await p.ok("run", "t");

  const all = Array.from({ length: 400_000 }, (_, index) => `${index + 1}\n`).join("");
  expect(stdout.includes(all)).toBe(true);
  expect(lastLine).toBe("PASSED: the check holds.");
  expect(p.record("t").logHash).toBe(sha256(all));
});

test.runIf(process.platform === "linux")(
  "output beyond a string's size keeps its head and tail, in flat memory",
  async () => {
    const script = "echo head; head -c 600000000 /dev/zero; grep VmHWM /proc/$PPID/status";
    const p = project({ tasks: { t: sh(script) }, maxLogBytes: 4096, files });

    await p.ok("run", "t", "--quiet");

    const log = p.read("evidence/t.log");
    const { logOmittedBytes, logBytes } = p.record("t");
    const [peak, kilobytes] = /VmHWM:\s+(\d+) kB\n$/.exec(log);
    expect(log).toMatch(new RegExp(`^head\n\0+\n\\[checkpoint: ${logOmittedBytes} bytes omitted`));
    expect([logOmittedBytes, logBytes]).toEqual([5 + 6e8 + peak.length - 4096, log.length]);
    expect(Number(kilobytes)).toBeLessThan(300_000);
  },
);

test("a reader that goes away loses nothing of the run", async () => {
  const p = project({ tasks: { t: sh("seq 200000; exit 7") }, files });
  const runner = p.start("run", "t");

  runner.child.stdout.destroy();

  expect(await runner.done).toMatchObject({ code: 7, stderr: "" });
  expect(p.read("evidence/t.log").endsWith("\n200000\n")).toBe(true);
  expect(p.record("t").status).toBe("failed");
});

test("a reader that stalls delays neither the timeout nor its record", async () => {
  const p = project({ tasks: { t: { argv: ["yes"], timeout: "500ms" } }, files });
  const runner = p.start("run", "t");
  runner.child.stdout.pause();

  await untilRecorded(p, "failed");

  // The check was held back, instead of its output piling up in the runner.
  expect(p.record("t").logBytes).toBeLessThan(8e6);
  runner.child.stdout.resume();
  expect(await runner.done).toMatchObject({
    code: 124,
    lastLine: expect.stringMatching(/^NOT PASSED/),
  });
});

test("nor does it keep an interrupted runner from exiting", async () => {
  const p = project({ tasks: { t: ["yes"] }, files });
  const runner = p.start("run", "t");
  runner.child.stdout.pause();
  const logBytes = () => statSync(p.path("evidence/t.log"), { throwIfNoEntry: false })?.size ?? 0;
  let before = -1;
  const hasStalled = () => {
    const isSame = before > 0 && logBytes() === before;
    before = logBytes();
    return isSame;
  };
  await expect.poll(hasStalled, { timeout: 30_000, interval: 200 }).toBe(true);

  runner.kill("SIGTERM");

  await expect.poll(() => runner.child.exitCode, { timeout: 30_000 }).toBe(143);
  expect(p.record("t").status).toBe("unverified");
});

test("secrets reach neither the disk nor the terminal, though expectations see them", async () => {
  const env = { DEPLOY_TOKEN: "made-up-value-1", LISTED: "made-up-value-2", PIN_TOKEN: "1234567" };
  const shaped = `ghp_${"madeup".repeat(6)}`;
  const task = { argv: [...PUPPET, env.DEPLOY_TOKEN], expect: { output: [env.LISTED] } };
  const p = project({ tasks: { t: task }, secrets: ["LISTED"], files });
  const checks = await puppets(p);
  const runner = p.start("run", "t", { env });
  const check = await checks.next();

  await check.print("first: made-up-");
  await runner.printed("first: ");
  await check.print(`value-1 ${env.LISTED} ${shaped} ${env.PIN_TOKEN}\n`);
  await check.exit(0);
  const { code, stdout } = await runner.done;
  const refused = await p.cli("run", "t", "--", env.DEPLOY_TOKEN, { env });

  expect([code, check.args]).toEqual([0, [env.DEPLOY_TOKEN]]);
  expect(p.read("evidence/t.log")).toBe("first: *** *** ghp_*** 1234567\n");
  expect(p.record("t").argv.at(-1)).toBe("***");
  const stored = readdirSync(p.path("evidence"), { recursive: true })
    .map((name) => `evidence/${name}`)
    .filter((path) => statSync(p.path(path)).isFile())
    .map((path) => p.read(path));
  const everything = [stdout, refused.stderr, p.read("state.json"), ...stored].join();
  expect(everything).not.toMatch(/made-?up/);
});

test.runIf(process.platform === "linux")(
  "a check sees the same variables on a terminal as off it, and --color asks it for colour",
  async () => {
    const p = project({ tasks: { t: ["env"] }, files });
    const variablesUnder = async (...argv) => {
      const { code } = await start(argv, { cwd: p.root, env: { ...p.env, SHELL: "/bin/sh" } }).done;
      expect(code).toBe(0);
      return p.read("evidence/t.log").split("\n").sort();
    };
    const command = `exec "${PROGRAM_FILE}" run t`;

    const plain = await variablesUnder("/bin/sh", "-c", command);
    const onTerminal = await variablesUnder("script", "-qec", command, "/dev/null");
    const coloured = await variablesUnder("/bin/sh", "-c", `${command} --color`);

    expect(onTerminal).toEqual(plain);
    const added = coloured.filter((variable) => !plain.includes(variable));
    expect(added).toEqual(["CLICOLOR_FORCE=1", "FORCE_COLOR=1"]);
  },
);

test("started by a git hook, a check inherits none of git's local variables", async () => {
  const p = project({ tasks: { t: ["env"] }, files, git: true });
  p.write(
    ".git/hooks/pre-commit",
    `#!/bin/sh\nenv >"$HOME/hook"; "${PROGRAM_FILE}" run t\n`,
    0o755,
  );
  p.write("a", "changed");

  p.git("-c", "some.setting=1", "commit", "-qam", "Change");

  const local = p.git("rev-parse", "--local-env-vars").split("\n");
  const localIn = (path) => local.filter((name) => p.read(path).includes(`\n${name}=`));
  expect(localIn("../hook")).toContain("GIT_INDEX_FILE");
  expect(localIn("evidence/t.log")).toEqual([]);
  expect(p.read("evidence/t.log")).toContain("GIT_AUTHOR_NAME=Test");
});

test("npm, which is a shim and no binary, is found and started", async () => {
  const manifest = JSON.stringify({ scripts: { test: "echo through-npm" } });
  const p = project({ tasks: { t: ["npm", "test"] }, files: { "package.json": manifest } });

  await p.ok("run", "t", { env: { npm_config_update_notifier: "false" } });

  expect(p.read("evidence/t.log")).toMatch(/^through-npm$/m);
});
