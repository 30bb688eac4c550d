import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runChild } from "../../src/capture/child.ts";
import { isRunning } from "../platform/rig.ts";
import { temporaryFolder } from "../support/project.ts";

/** `react` sees the output so far after each chunk, and can stop or kill the child. */
async function run(argv, { react, ...request } = {}) {
  const [stop, kill] = [new AbortController(), new AbortController()];
  let output = "";
  const outcome = await runChild({
    argv,
    cwd: temporaryFolder(),
    env: { PATH: process.env.PATH },
    stop: stop.signal,
    kill: kill.signal,
    onOutput(chunk) {
      output += chunk.toString("latin1");
      return react?.({ output, stop, kill });
    },
    ...request,
  });
  return { outcome, output };
}

const sh = (script, request) => run(["sh", "-c", script], request);
const exited = (exitCode) => ({ kind: "exited", exitCode });

describe("output", () => {
  test("comes through two pipes where no FIFO can be made", async () => {
    const cwd = temporaryFolder();
    const chunks = [];
    vi.stubEnv("TMPDIR", join(cwd, "absent"));
    onTestFinished(() => void vi.unstubAllEnvs());
    const { signal } = new AbortController();
    const argv = ["/bin/sh", "-c", "echo out; echo err >&2"];
    const onOutput = (chunk) => void chunks.push(String(chunk));

    const outcome = await runChild({ argv, cwd, env: {}, stop: signal, kill: signal, onOutput });
    expect([outcome, chunks.sort()]).toEqual([exited(0), ["err\n", "out\n"]]);
  });

  test("all reaches a slow reader, even while an escaped process floods the pipe", async () => {
    const script = `
      require("fs").writeFileSync(1, "x".repeat(200_000));
      require("child_process").spawn("yes", { detached: true, stdio: "inherit" }).unref();`;
    const react = ({ output }) => (output.length <= 200_000 ? sleep(200) : undefined);
    const { outcome, output } = await run([process.execPath, "-e", script], { react });
    expect([outcome, output.lastIndexOf("x")]).toEqual([exited(0), 199_999]);
  });

  test("a reader that throws ends the child", async () => {
    const react = ({ output }) => Promise.reject(new Error(output));
    const error = await sh("echo $$; exec sleep 60", { react }).catch((thrown) => thrown);
    expect(isRunning(Number(error.message))).toBe(false);
  });
});

describe("ending", () => {
  test("no descriptor or signal handler is left", async () => {
    await run(["true"]);
    const handlers = process.listenerCount("SIGINT");
    const descriptors = readdirSync("/dev/fd").length;
    const react = () => expect(process.listenerCount("SIGINT")).toBe(handlers);
    for (let round = 0; round < 5; round++) await run(["echo"], { react });
    await expect.poll(() => readdirSync("/dev/fd").length).toBeLessThanOrEqual(descriptors);
  });
});

describe("starting", () => {
  test("the child gets exactly the environment and the arguments given", async () => {
    const { output } = await run(["env", "B=$A *"], { env: { "a.b": "1" } });
    expect(output).toBe("a.b=1\nB=$A *\n");
  });

  test("nothing starts once stopped", async () => {
    const cwd = temporaryFolder();
    const { outcome } = await run(["touch", "ran"], { cwd, stop: AbortSignal.abort() });
    expect(outcome).toEqual({ kind: "interrupted", exitCode: null, signal: null });
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });

  test.each([
    [["no-such-program"], "", 0o755, "was not found on PATH"],
    [["npm test"], "", 0o755, "there is no shell"],
    [["check"], "#!/bin/sh\n", 0o755, 'try "./check"'],
    [["./check"], "#!/bin/sh\n", 0o644, "no permission to execute"],
    [["./check"], "#!/no/such/shell\n", 0o755, "needs the interpreter /no/such/shell"],
    [["./check"], "#!/bin/sh\r\n", 0o755, "CRLF"],
    [["./check"], "\uFEFF#!/bin/sh\n", 0o755, "byte order mark"],
    [["./check"], "exit 0\n", 0o755, "no #! line"],
    [["./check"], "", 0o755, "no #! line"],
    [["./check"], "#!/\n", 0o755, "or its interpreter"],
    [["echo", "a\0b"], "", 0o755, "NUL"],
    [["echo", "x".repeat(3_000_000)], "", 0o755, "too long"],
  ])("explains failure %#", async (argv, script, mode, cause) => {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, "check"), script, { mode });
    const { outcome } = await run(argv, { cwd });
    expect(outcome).toEqual({ kind: "not-started", cause: expect.stringContaining(cause) });
  });

  test("a missing folder is not taken for a missing command", async () => {
    const { outcome } = await run(["true"], { cwd: "/no/such/folder" });
    expect(outcome.cause).toBe("the working folder /no/such/folder does not exist");
  });
});
