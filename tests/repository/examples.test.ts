import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isSealIntact, runRecordSchema, STATUSES } from "../../src/store/record.ts";
import { cleanEnvironment, REPOSITORY, start } from "../support/cli.ts";
import { project, temporaryFolder } from "../support/project.ts";

test("state.json.example holds real records, one for each status", async () => {
  const text = readFileSync(join(REPOSITORY, "state.json.example"), "utf8");
  const records = Object.values(JSON.parse(text).tasks);

  expect(records.map(({ status }) => status).sort()).toEqual(STATUSES.toSorted());
  for (const record of records) expect(isSealIntact(runRecordSchema.parse(record))).toBe(true);
  await project({ tasks: { unit: ["true"] }, files: { "state.json": text } }).ok("status");
});

test("the example of npm start plays to its end", async () => {
  const env = cleanEnvironment(temporaryFolder());

  const { code, stdout } = await start([process.execPath, "examples/play.js"], {
    cwd: REPOSITORY,
    env,
  }).done;

  expect(code).toBe(0);
  expect(stdout).toMatch(
    /exit 7.*NOT_READY.*\nVERIFIED.*src\/calc\.js changed since it passed.*\(exit 1\)\n$/s,
  );
});
