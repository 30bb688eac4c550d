import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { REPOSITORY, start } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { libraryValues, mcpTools, registryKeys } from "./interface/programs.js";
import { canAudit, playScenarios, unprovenFlags } from "./interface/scenarios.js";

// Each record was taken from a release, through scripts/record-release.js, and is never edited.
// Today's build may add to it, but lose nothing.
const RECORDS = new URL("releases/interfaces/", import.meta.url);
const DIST = join(REPOSITORY, "dist");

const lost = (released, current = []) => released.filter((item) => !current.includes(item));
const cannotRunHere = (line) => line.startsWith("audit") && !canAudit;

let outcomes = {};
beforeAll(async () => {
  outcomes = await playScenarios(DIST);
}, 300_000);

describe.each(readdirSync(RECORDS))("the interface of %s", (name) => {
  const released = JSON.parse(readFileSync(new URL(name, RECORDS), "utf8"));

  test.for(Object.keys(released.scenarios))("same exit code and JSON: %s", (line, { skip }) => {
    skip(cannotRunHere(line));
    const { exitCode, json } = released.scenarios[line];

    expect(outcomes[line].exitCode).toBe(exitCode);
    expect(lost(json, outcomes[line].json)).toEqual([]);
  });

  test.for(Object.keys(released.commands))("%s takes its flags", (command, { skip }) => {
    skip(cannotRunHere(command));

    expect(unprovenFlags(command, released.commands[command], outcomes)).toEqual([]);
  });

  test("MCP tools keep their arguments, and demand no new one", async () => {
    const tools = await mcpTools(DIST);

    expect(lost(Object.keys(released.mcpTools), Object.keys(tools))).toEqual([]);
    for (const [tool, before] of Object.entries(released.mcpTools)) {
      expect(lost(before.arguments, tools[tool].arguments), tool).toEqual([]);
      expect(before.required, tool).toEqual(expect.arrayContaining(tools[tool].required));
    }
  });

  test("the registry takes its keys", async () => {
    expect(lost(released.registryKeys, await registryKeys(DIST))).toEqual([]);
  });

  test("the library exports its values", async () => {
    expect(lost(released.library.values, await libraryValues(DIST))).toEqual([]);
  });

  test("a program that names its types, their members and its error codes compiles", async () => {
    const { types } = released.library;
    const members = Object.entries(types).flatMap(([type, keys]) =>
      keys.map((key) => `${type}["${key}"]`),
    );
    const program = [
      `import type { ${Object.keys(types).join(", ")} } from "checkpoint-runner";`,
      `export type Members = [${members.join(",\n")}];`,
      `export const codes: ErrorCode[] = ${JSON.stringify(released.errorCodes)};`,
    ];
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      module: "NodeNext",
      paths: { "checkpoint-runner": [join(DIST, "types/index.d.ts")] },
    };
    const p = project({
      files: {
        "program.mts": program.join("\n"),
        "tsconfig.json": JSON.stringify({ compilerOptions }),
      },
    });

    const tsc = join(REPOSITORY, "node_modules/typescript/bin/tsc");
    const { code, stdout } = await start([process.execPath, tsc], { cwd: p.root }).done;

    expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
  });
});
