import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { SCHEMAS } from "../../scripts/schemas.js";
import { REPOSITORY } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";

const committed = (name) => readFileSync(join(REPOSITORY, "schema", name), "utf8");
const accepts = (name, value) =>
  z.fromJSONSchema(JSON.parse(committed(name))).safeParse(value).success;

test.each(Object.keys(SCHEMAS))("schema/%s is current (npm run schema)", (name) => {
  expect(committed(name)).toBe(SCHEMAS[name]);
});

test("every registry key has a description", () => {
  const undescribed = [];
  JSON.parse(committed("registry.schema.json"), (key, value) => {
    if (key !== "properties") return value;
    undescribed.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});

test("the schemas accept what checkpoint reads and writes, and not a mistyped key", async () => {
  const tasks = { a: sh("true"), b: { argv: sh("exit 3"), timeout: "1m", expect: { tap: true } } };
  const p = project({ tasks, files: { "a.txt": "" } });
  await p.cli("run");

  expect(accepts("registry.schema.json", { tasks })).toBe(true);
  expect(accepts("registry.schema.json", { tasks: { a: { argv: ["x"], file: [] } } })).toBe(false);
  expect(accepts("state.schema.json", JSON.parse(p.read("state.json")))).toBe(true);
  expect(accepts("state.schema.json", { version: 1, tasks: { a: {} } })).toBe(false);
});
