import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PROGRAM } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

/** Runs the CLI on a real terminal of 80 columns. Returns its screen and its keyboard. */
function onTerminal(p, ...args) {
  const options = { cwd: p.root, env: { ...p.env, LANG: "C.UTF-8" }, encoding: "utf8" };
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", join(p.home, "tmux"), ...words], options);
  const thenStay = ["sh", "-c", 'trap : INT; "$@"; read _', "sh"];
  tmux("new-session", "-d", "-x", "80", "-y", "24", ...thenStay, ...PROGRAM, ...args);
  onTestFinished(() => void tmux("kill-session"));
  return {
    screen: (...flags) => tmux("capture-pane", "-p", ...flags),
    press: (key) => tmux("send-keys", key),
  };
}

test.runIf(hasTmux)(
  "a quiet run shows what is running and what it took last time, then clears that",
  async () => {
    const p = project({ tasks: { slow: PUPPET }, files: { a: "" } });
    const checks = await puppets(p);
    const firstRun = p.start("run");
    await (await checks.next()).exit(0);
    await firstRun.done;

    const { screen } = onTerminal(p, "run", "slow", "--quiet");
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

test.runIf(hasTmux)("after Ctrl-C, the last line says that the run was interrupted", async () => {
  const p = project({ tasks: { slow: PUPPET, later: ["true"] }, files: { a: "" } });
  const checks = await puppets(p);
  const { screen, press } = onTerminal(p, "run");
  await checks.next();

  press("C-c");

  const verdict = /\nNOT VERIFIED: the run was interrupted\. Next: checkpoint run\s*$/;
  await vi.waitFor(() => expect(screen()).toMatch(verdict), { timeout: 30_000 });
  expect(screen()).toMatch(/^\? slow {2}unverified after /m);
});
