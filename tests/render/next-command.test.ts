import { expect, test } from "vitest";
import { npmInstall, project } from "../environment/support.ts";

test.each([["run"], ["inspect", "test"]])(
  "%s shows an escape in the next command, and does not send it to the terminal",
  async (...args) => {
    const folder = "web\x1b[2K";
    const p = project({
      tasks: { test: { argv: ["true"], cwd: folder, files: ["source"] } },
      files: { [`${folder}/package.json`]: "{}" },
    });
    const web = p.at(p.path(folder));
    npmInstall(web, { ms: "2.0.0" }, { lock: true });
    npmInstall(web, { ms: "1.0.0" });

    const { stdout, stderr, lastLine } = await p.cli(...args);
    expect(lastLine).toContain("Next: (cd 'web\\x1b[2K' && npm ci)");
    expect(stdout + stderr).not.toContain("\x1b");
    expect((await p.cli(...args, "--json")).json.next).toBe(`(cd '${folder}' && npm ci)`);
  },
);
