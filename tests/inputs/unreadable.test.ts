import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { project } from "../support/project.ts";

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
