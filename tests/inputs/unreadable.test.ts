import { execFileSync } from "node:child_process";
import { chmodSync, cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, start } from "../support/cli.ts";
import { project } from "../support/project.ts";

const NOBODY = 65534;

/** Root may read anything, so under root the CLI runs as another user, from a copy it can reach. */
function asOrdinaryUser(p) {
  if (process.getuid() !== 0) return (...args) => p.cli(...args);
  cpSync(dirname(CLI), join(p.home, "dist"), { recursive: true });
  cpSync(process.execPath, join(p.home, "node"));
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, p.home]);
  const command = [join(p.home, "node"), join(p.home, "dist", "checkpoint.cjs")];
  return (...args) =>
    start([...command, ...args], { cwd: p.root, env: p.env, uid: NOBODY, gid: NOBODY }).done;
}

test("a file or folder that cannot be read is named, and is never a pass", async () => {
  const p = project({ tasks: { t: ["true"] }, files: { a: "", locked: "", "vault/b": "" } });
  const cli = asOrdinaryUser(p);
  expect((await cli("run")).code).toBe(0);

  chmodSync(p.path("locked"), 0);
  chmodSync(p.path("vault"), 0);
  const [read, ran] = [await cli("status", "--json"), await cli("run", "t", "--json")];
  chmodSync(p.path("vault"), 0o755);

  for (const { json } of [read, ran]) {
    expect(json.tasks[0].status).toBe("unverified");
    expect(json.tasks[0].reasons[0]).toMatchObject({
      code: "input-unreadable",
      paths: ["vault", "locked"],
    });
  }
  expect(ran.code).toBe(1);
});
