import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { IGNORED, npmInstall, project } from "./support.ts";

test("what another package manager left, with a date in the future, hides no install", async () => {
  const p = project({ tasks: { t: ["node", "--version"] }, files: { ".gitignore": IGNORED } });
  const install = (version) => {
    npmInstall(p, { left: version });
    p.write("node_modules/.pnpm/lock.yaml", "lockfileVersion: '9.0'\n");
    utimesSync(p.path("node_modules/.pnpm/lock.yaml"), 4e9, 4e9);
  };
  install("1.0.0");
  await p.ok("run");
  install("2.0.0");
  expect(await p.verdict("t")).toBe("pending environment-changed");
  install("1.0.0");
  expect(await p.verdict("t")).toBe("passed");
});
