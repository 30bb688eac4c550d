import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

/** Runs the CLI on a real terminal of 80 columns. Returns a function that reads its screen. */
function onTerminal(p, ...args) {
  const options = { cwd: p.root, env: { ...p.env, LANG: "C.UTF-8" }, encoding: "utf8" };
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", join(p.home, "tmux"), ...words], options);
  const thenStay = ["sh", "-c", '"$@"; read _', "sh"];
  tmux("new-session", "-d", "-x", "80", "-y", "24", ...thenStay, process.execPath, CLI, ...args);
  onTestFinished(() => void tmux("kill-session"));
  return (...flags) => tmux("capture-pane", "-p", ...flags);
}

test.runIf(hasTmux)(
  "a quiet run shows what is running and what it took last time, then clears that",
  async () => {
    const p = project({ tasks: { slow: PUPPET }, files: { a: "" } });
    const checks = await puppets(p);
    const firstRun = p.start("run");
    await (await checks.next()).exit(0);
    await firstRun.done;

    const screen = onTerminal(p, "run", "slow", "--quiet");
    const check = await checks.next();
    const patience = { timeout: 30_000 };
    await vi.waitFor(
      () => expect(screen()).toMatch(/slow {2}[\d.]+m?s \(last time [\d.]+m?s\)/),
      patience,
    );
    await check.exit(0);

    await vi.waitFor(() => expect(screen()).toContain("PASSED"), patience);
    expect(screen()).not.toContain("last time");
    expect(screen("-e")).toContain("\x1b[32m");
  },
);
