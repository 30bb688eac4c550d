import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lacks, PROGRAM, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const tasks = { unit: sh("true") };
const files = { "a.txt": "a\n" };
const SANDBOX = [
  "bwrap",
  "--ro-bind",
  "/",
  "/",
  "--dev",
  "/dev",
  "--unshare-pid",
  "--die-with-parent",
];
const OWN_PROC = ["--proc", "/proc"];

/** Starts the CLI as Claude Code and Codex do, with `masked` paths kept from being created. */
function sandboxed(p, args, { masked = [], proc = OWN_PROC } = {}) {
  const mounts = masked.flatMap((path) => ["--ro-bind", "/dev/null", p.path(path)]);
  const argv = [...SANDBOX, ...proc, "--bind", p.home, p.home, ...mounts, ...PROGRAM];
  return start([...argv, ...args], { cwd: p.root, env: { ...p.env, TMPDIR: p.home } });
}

test.runIf(process.platform === "linux")(
  "only a sandbox's placeholder is passed over",
  async () => {
    const p = project({ tasks, files: { ...files, ".profile": "" }, git: true });
    await p.ok("run");
    for (const name of [".bashrc", "HEAD", ".claude/commands", "src/.zshrc"])
      p.write(name, "", 0o444);
    expect(await p.verdict("unit")).toBe("passed");

    p.write(".gitmodules", "");
    p.write(".mcp.json", "{}", 0o444);
    p.write("__init__.py", "", 0o444);
    p.write("test/config", "", 0o444);
    p.write(".zprofile", "", 0o444);
    p.git("add", ".zprofile");
    chmodSync(p.path(".profile"), 0o444);

    expect((await p.status("unit")).reasons).toMatchObject([
      {
        added: [".gitmodules", ".mcp.json", ".zprofile", "__init__.py", "test/config"],
        removed: [],
      },
    ]);
  },
);

describe.skipIf(lacks(...SANDBOX, ...OWN_PROC, "true"))(
  "in bubblewrap (skipped without it)",
  () => {
    test("a pass made among masked names holds inside, outside, and after they are gone", async () => {
      const p = project({ tasks, files, git: true });
      const masked = [".bashrc", ".gitmodules", "config", ".claude/agents"];

      expect((await sandboxed(p, ["run"], { masked }).done).code).toBe(0);
      const gate = ["verify", "--base=HEAD", "--scope=a.txt", "--strict"];
      expect(await sandboxed(p, gate, { masked }).done).toMatchObject({ code: 0, stderr: "" });
      await p.ok(...gate);
      for (const path of masked) p.remove(path);
      await p.ok(...gate);
    });

    test("a real file that the sandbox hides is not vouched for", async () => {
      const p = project({ tasks, files, git: true });
      expect((await sandboxed(p, ["run"], { masked: ["a.txt"] }).done).code).toBe(1);

      p.write("secret.txt", "made up\n");
      await sandboxed(p, ["run"], { masked: ["secret.txt"] }).done;
      expect((await p.status("unit")).reasons).toMatchObject([{ added: ["secret.txt"] }]);
    });

    test.each([
      ["its own /proc", OWN_PROC],
      ["the host's /proc", []],
    ])("with %s, a live run keeps its lock, and a killed one needs no repair", async (_, proc) => {
      const p = project({ tasks: { slow: PUPPET }, files });
      const children = await puppets(p);
      const runner = sandboxed(p, ["run"], { proc });
      const child = await children.next();

      expect(await p.verdict("slow")).toBe("running");
      await sandboxed(p, ["repair", "--unlock"], { proc }).done;
      const second = await sandboxed(p, ["run", "slow", "--json"], { proc }).done;
      expect(second.json.tasks[0].refusal.code).toBe("already-running");

      runner.kill("SIGKILL");
      await child.gone;
      await expect
        .poll(() => p.verdict("slow"), { timeout: 20_000 })
        .toBe("unverified interrupted");
      const third = sandboxed(p, ["run"], { proc });
      await (await children.next()).exit(0);
      expect((await third.done).code).toBe(0);
    });

    test("a run outside is seen from inside, alive and then dead", async () => {
      const p = project({ tasks: { slow: PUPPET }, files });
      const children = await puppets(p);
      const runner = p.start("run");
      await children.next();
      const seen = async () => (await sandboxed(p, ["status", "--json"]).done).json.tasks[0];

      expect((await seen()).status).toBe("running");
      runner.kill("SIGKILL");
      await runner.done;
      expect(await seen()).toMatchObject({
        reasons: [{ code: "interrupted" }],
        next: "checkpoint run slow",
      });
    });
  },
);
